<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.mortise</groupId>
    <artifactId>mortise-data-modules</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mortise-vector-index</artifactId>
  <description>A library for other bundles: nearest-neighbour search in a graph, on JVector.</description>

  <dependencies>
    <!-- Copied into the bundle, see bnd.bnd. -->
    <dependency>
      <groupId>io.github.jbellis</groupId>
      <artifactId>jvector</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
