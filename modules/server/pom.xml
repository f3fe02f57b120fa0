<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.mortise</groupId>
    <artifactId>mortise-modules</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mortise-server-modules</artifactId>
  <description>The features of one server, such as access rules, scripts and persistence.</description>
  <packaging>pom</packaging>

  <modules>
    <module>transactions</module>
    <module>pubsub</module>
    <module>lua</module>
    <module>scripting</module>
    <module>tracking</module>
    <module>connection</module>
    <module>access</module>
    <module>memory</module>
    <module>admin</module>
    <module>monitoring</module>
    <module>metrics</module>
    <module>console</module>
    <module>persistence-api</module>
    <module>persistence</module>
    <module>storage</module>
    <module>rdb</module>
  </modules>

  <properties>
    <argLine>${short-lived.jvm}</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.mortise</groupId>
      <artifactId>mortise-spi</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.mortise</groupId>
      <artifactId>mortise-testkit-server</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
