<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.mortise</groupId>
    <artifactId>mortise-modules</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mortise-extra-modules</artifactId>
  <description>Drop-in plug-ins that ship in the zip. They use the API alone.</description>
  <packaging>pom</packaging>

  <modules>
    <module>delayed-queue</module>
    <module>sql-cache</module>
    <module>throttle</module>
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
