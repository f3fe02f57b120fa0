<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.mortise</groupId>
    <artifactId>mortise-modules</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mortise-data-modules</artifactId>
  <description>The data types, and the commands on keys of any type. They use the API alone.</description>
  <packaging>pom</packaging>

  <modules>
    <module>strings</module>
    <module>hashes</module>
    <module>lists</module>
    <module>sets</module>
    <module>sorted-sets</module>
    <module>streams</module>
    <module>geo</module>
    <module>bitmaps</module>
    <module>hyperloglog</module>
    <module>json</module>
    <module>probabilistic</module>
    <module>search</module>
    <module>sort</module>
    <module>keys</module>
    <module>arrays</module>
    <module>vector-index</module>
    <module>vector-sets</module>
  </modules>

  <properties>
    <argLine>${short-lived.jvm}</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.mortise</groupId>
      <artifactId>mortise-testkit-server</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
