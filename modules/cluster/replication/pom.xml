<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.mortise</groupId>
    <artifactId>mortise-cluster-modules</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mortise-replication</artifactId>
  <description>Keeps copies on other servers, Mortise or Redis, in Redis's replication protocol.</description>

  <dependencies>
    <dependency>
      <groupId>io.mortise</groupId>
      <artifactId>mortise-protocol</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.mortise</groupId>
      <artifactId>mortise-rdb</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.mortise</groupId>
      <artifactId>mortise-client</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.mortise</groupId>
      <artifactId>mortise-persistence-api</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
