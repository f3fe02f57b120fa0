<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.mortise</groupId>
    <artifactId>mortise-cluster-modules</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mortise-coordination</artifactId>
  <description>Agreement between servers, on Apache Ratis, and the bus that joins them.</description>

  <properties>
    <ratis.version>3.3.0</ratis.version>
    <!-- Otherwise a second build would merge the libraries into a jar that holds their old classes. -->
    <maven.jar.forceCreation>true</maven.jar.forceCreation>
  </properties>

  <dependencies>
    <!-- The optional ones go inside the bundle. -->
    <dependency>
      <groupId>org.apache.ratis</groupId>
      <artifactId>ratis-server</artifactId>
      <version>${ratis.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.apache.ratis</groupId>
      <artifactId>ratis-metrics-default</artifactId>
      <version>${ratis.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>io.mortise</groupId>
      <artifactId>mortise-testkit</artifactId>
      <version>${project.version}</version>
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
            Import-Package: !org.apache.ratis.*, !org.jspecify.*, !com.google.errorprone.*, *
            # bnd does not see what Ratis uses.
            DynamicImport-Package: javax.*, org.slf4j.*
            Implementation-Version: ${project.version}
            -noextraheaders: true
            -noimportjava: true
            -snapshot: SNAPSHOT
          ]]></bnd>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <configuration>
          <!-- Each of Ratis's jars has these files. The bundle gets all their texts. -->
          <transformers combine.children="append">
            <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
              <resource>META-INF/LICENSE</resource>
            </transformer>
            <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
              <resource>META-INF/NOTICE</resource>
            </transformer>
            <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
              <resource>META-INF/DEPENDENCIES</resource>
            </transformer>
            <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
              <resource>ratis-version.properties</resource>
            </transformer>
          </transformers>
          <filters combine.children="append">
            <!-- Raft travels on the bus, so gRPC, most of Netty and the native libraries stay out. -->
            <filter>
              <artifact>org.apache.ratis:ratis-thirdparty-misc</artifact>
              <includes>
                <include>META-INF/LICENSE*</include>
                <include>META-INF/NOTICE*</include>
                <include>**/com/codahale/metrics/*.class</include>
                <include>**/com/codahale/metrics/jmx/*.class</include>
                <include>**/com/google/common/base/**/*.class</include>
                <include>**/com/google/common/cache/*.class</include>
                <include>**/com/google/common/collect/*.class</include>
                <include>**/com/google/common/math/*.class</include>
                <include>**/com/google/common/net/InetAddresses*.class</include>
                <include>**/com/google/common/primitives/*.class</include>
                <include>**/com/google/common/util/**/*.class</include>
                <include>**/com/google/protobuf/*.class</include>
                <include>**/io/netty/util/*.class</include>
                <include>**/io/netty/util/internal/**/*.class</include>
              </includes>
            </filter>
            <filter>
              <artifact>org.apache.ratis:ratis-proto</artifact>
              <includes>
                <include>**/proto/RaftProtos*.class</include>
              </includes>
            </filter>
          </filters>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
