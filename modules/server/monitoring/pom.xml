<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.mortise</groupId>
    <artifactId>mortise-server-modules</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mortise-monitoring</artifactId>
  <description>Command statistics, the slow log, latency, MONITOR and CLIENT PAUSE.</description>

  <dependencies>
    <!-- Copied into the bundle, see bnd.bnd. -->
    <dependency>
      <groupId>org.hdrhistogram</groupId>
      <artifactId>HdrHistogram</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
