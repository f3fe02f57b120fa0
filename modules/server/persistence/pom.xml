<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.mortise</groupId>
    <artifactId>mortise-server-modules</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mortise-persistence</artifactId>
  <description>Saves and loads the data, in Redis's RDB and append-only files.</description>

  <dependencies>
    <dependency>
      <groupId>io.mortise</groupId>
      <artifactId>mortise-persistence-api</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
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
      <artifactId>mortise-rocksdb</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
