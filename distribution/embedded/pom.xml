<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.mortise</groupId>
    <artifactId>mortise-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>mortise-embedded</artifactId>
  <description>The one dependency of a program that embeds the server: the host, and the bundles as resources.</description>

  <properties>
    <resources.directory>${project.build.outputDirectory}/META-INF/mortise</resources.directory>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.mortise</groupId>
      <artifactId>mortise-host</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Names the bundles. It is optional, so that none of them reaches a program's class path. -->
    <dependency>
      <groupId>io.mortise</groupId>
      <artifactId>mortise-distribution</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>runtime</scope>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>io.mortise</groupId>
      <artifactId>mortise-testkit</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.mortise</groupId>
      <artifactId>mortise-throttle</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>redis.clients</groupId>
      <artifactId>jedis</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.lettuce</groupId>
      <artifactId>lettuce-core</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
        <configuration>
          <bnd><![CDATA[
            # The content is added after bnd has run.
            -fixupmessages: "The JAR is empty"
            Implementation-Version: ${project.version}
            -noextraheaders: true
            -snapshot: SNAPSHOT
          ]]></bnd>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
        <executions>
          <execution>
            <id>drop-stale-bundles</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>clean</goal>
            </goals>
            <configuration>
              <excludeDefaultDirectories>true</excludeDefaultDirectories>
              <filesets>
                <fileset>
                  <directory>${resources.directory}/bundles</directory>
                </fileset>
              </filesets>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>bundles</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>copy-dependencies</goal>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <!-- What the zip has in lib/, the large engines, and what needs Ratis. -->
              <excludeGroupIds>org.slf4j,ch.qos.logback</excludeGroupIds>
              <excludeArtifactIds>mortise-distribution,mortise-host,mortise-api,mortise-spi,mortise-chronicle,mortise-mapdb,mortise-rocksdb,mortise-coordination,mortise-cluster,mortise-sentinel</excludeArtifactIds>
              <outputDirectory>${resources.directory}/bundles</outputDirectory>
              <outputFile>${resources.directory}/bundles.list</outputFile>
              <prefix>bundles</prefix>
              <fileSeparator>/</fileSeparator>
              <pathSeparator>,</pathSeparator>
            </configuration>
          </execution>
          <!-- The host reads the shared packages' versions from these copies, which outlast shading. -->
          <execution>
            <id>shared-manifests</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>unpack-dependencies</goal>
            </goals>
            <configuration>
              <includeArtifactIds>mortise-api,mortise-spi,slf4j-api</includeArtifactIds>
              <includes>META-INF/MANIFEST.MF</includes>
              <outputDirectory>${resources.directory}/shared</outputDirectory>
              <useSubDirectoryPerArtifact>true</useSubDirectoryPerArtifact>
              <stripVersion>true</stripVersion>
              <overWriteSnapshots>true</overWriteSnapshots>
              <overWriteReleases>true</overWriteReleases>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
