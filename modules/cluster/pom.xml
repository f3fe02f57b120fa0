<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.mortise</groupId>
    <artifactId>mortise-modules</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mortise-cluster-modules</artifactId>
  <description>What joins several servers: replication, the cluster and Sentinel.</description>
  <packaging>pom</packaging>

  <modules>
    <module>replication</module>
    <module>coordination</module>
    <module>cluster</module>
    <module>sentinel</module>
  </modules>

  <dependencies>
    <dependency>
      <groupId>io.mortise</groupId>
      <artifactId>mortise-spi</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
