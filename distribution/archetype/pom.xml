<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.mortise</groupId>
    <artifactId>mortise-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>mortise-archetype</artifactId>
  <description>The Maven archetype that creates a plug-in's project.</description>

  <properties>
    <argLine>${short-lived.jvm}</argLine>
  </properties>

  <dependencies>
    <!-- The test builds a project with this parent, so the parent and its dependencies have to be built first. -->
    <dependency>
      <groupId>io.mortise</groupId>
      <artifactId>mortise-plugin-parent</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.mortise</groupId>
      <artifactId>mortise-testkit</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
        <filtering>true</filtering>
      </resource>
    </resources>
    <plugins>
      <!-- Fills in @project.version@, and leaves the ${...} for the archetype's user. -->
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <configuration>
          <useDefaultDelimiters>false</useDefaultDelimiters>
          <delimiters>
            <delimiter>@</delimiter>
          </delimiters>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <mortise.home>${project.basedir}/../target/unpacked/mortise-${project.version}</mortise.home>
            <mortise.version>${project.version}</mortise.version>
            <outer.maven>${maven.home}</outer.maven>
            <outer.repository>${settings.localRepository}</outer.repository>
            <outer.settings>${session.request.userSettingsFile.path}</outer.settings>
            <outer.mode>offline=${session.offline}</outer.mode>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
