<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.mortise</groupId>
    <artifactId>mortise-server-modules</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mortise-scripting</artifactId>
  <description>Lua scripts and functions.</description>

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
      <groupId>org.osgi</groupId>
      <artifactId>osgi.core</artifactId>
      <scope>provided</scope>
    </dependency>

    <!-- These are no bundles, so they go inside this one. -->
    <dependency>
      <groupId>party.iroiro.luajava</groupId>
      <artifactId>luajava</artifactId>
      <version>${luajava.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>party.iroiro.luajava</groupId>
      <artifactId>lua51</artifactId>
      <version>${luajava.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>party.iroiro.luajava</groupId>
      <artifactId>lua51-platform</artifactId>
      <version>${luajava.version}</version>
      <classifier>natives-desktop</classifier>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>com.badlogicgames.gdx</groupId>
      <artifactId>gdx-jnigen-loader</artifactId>
      <version>${jnigen.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
        <configuration>
          <bnd><![CDATA[
            Import-Package: io.mortise.*, org.osgi.framework, org.slf4j
            -includeresource: @luajava-${luajava.version}.jar!/party/*, @lua51-${luajava.version}.jar!/party/*, \
              @lua51-platform-*.jar!/*lua51*, @gdx-jnigen-loader-*.jar!/com/*
          ]]></bnd>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
