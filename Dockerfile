# docker build -t mortise .
# docs/docker.md says how to run the image.

FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN mvn -B -q package -Dquick -DskipTests -pl distribution -am \
    && mv distribution/target/unpacked/mortise-* /opt/mortise

FROM eclipse-temurin:25-jre
COPY --from=build /opt/mortise /opt/mortise
COPY distribution/docker/entrypoint /usr/local/bin/entrypoint
# The link is for health checks that were written for Redis's image.
RUN groupadd --gid 10001 mortise \
    && useradd --uid 10001 --gid 10001 --home-dir /data --no-create-home --shell /usr/sbin/nologin mortise \
    && install -d -o 10001 -g 10001 /data \
    && ln -s /opt/mortise/bin/mortise-cli /usr/local/bin/redis-cli
ENV PATH=/opt/mortise/bin:$PATH

# The id is a number, so that Kubernetes can tell that it is not root's. The server needs to write only to /data.
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 6379
ENTRYPOINT ["/usr/local/bin/entrypoint"]
