<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.mortise</groupId>
    <artifactId>mortise-data-modules</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mortise-vector-sets</artifactId>
  <description>Vector set commands.</description>

  <dependencies>
    <dependency>
      <groupId>io.mortise</groupId>
      <artifactId>mortise-vector-index</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
