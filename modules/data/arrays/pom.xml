<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.mortise</groupId>
    <artifactId>mortise-data-modules</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mortise-arrays</artifactId>
  <description>Array commands.</description>

  <dependencies>
    <!-- Copied into the bundle, see bnd.bnd. -->
    <dependency>
      <groupId>com.google.re2j</groupId>
      <artifactId>re2j</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
