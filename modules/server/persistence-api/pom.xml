<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.mortise</groupId>
    <artifactId>mortise-server-modules</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mortise-persistence-api</artifactId>
  <description>The persistence bundle's service interface. It is not shipped as a jar: the bundles that use it carry a copy.</description>
</project>
