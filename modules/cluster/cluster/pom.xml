<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.mortise</groupId>
    <artifactId>mortise-cluster-modules</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mortise-cluster</artifactId>
  <description>Redis Cluster's protocol for clients and tools, with a failover that loses no acknowledged write.</description>

  <dependencies>
    <dependency>
      <groupId>io.mortise</groupId>
      <artifactId>mortise-client</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.mortise</groupId>
      <artifactId>mortise-coordination</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.mortise</groupId>
      <artifactId>mortise-replication</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
