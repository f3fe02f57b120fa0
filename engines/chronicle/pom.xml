<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.mortise</groupId>
    <artifactId>mortise-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>mortise-chronicle</artifactId>
  <description>The storage engine that keeps its data in Chronicle Maps, outside the Java heap.</description>

  <properties>
    <!-- Otherwise a second build would merge the libraries into a jar that holds their old classes. -->
    <maven.jar.forceCreation>true</maven.jar.forceCreation>
    <argLine>
      --add-opens=java.base/java.lang.reflect=ALL-UNNAMED
      --add-exports=java.base/sun.nio.ch=ALL-UNNAMED
      --add-exports=java.base/jdk.internal.ref=ALL-UNNAMED
      -Dchronicle.analytics.disable=true
      -Dchronicle.announcer.disable=true
    </argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.mortise</groupId>
      <artifactId>mortise-spi</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>org.osgi.service.component.annotations</artifactId>
      <scope>provided</scope>
    </dependency>
    <!-- The optional ones go inside the bundle. -->
    <dependency>
      <groupId>io.mortise</groupId>
      <artifactId>mortise-paged</artifactId>
      <version>${project.version}</version>
      <optional>true</optional>
    </dependency>
    <!-- Without its usage reports, its compiler and its native libraries. -->
    <dependency>
      <groupId>net.openhft</groupId>
      <artifactId>chronicle-map</artifactId>
      <version>2026.1</version>
      <optional>true</optional>
      <exclusions>
        <exclusion>
          <groupId>net.openhft</groupId>
          <artifactId>chronicle-analytics</artifactId>
        </exclusion>
        <exclusion>
          <groupId>net.openhft</groupId>
          <artifactId>chronicle-values</artifactId>
        </exclusion>
        <exclusion>
          <groupId>net.openhft</groupId>
          <artifactId>affinity</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.github.jnr</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>net.java.dev.jna</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.mortise</groupId>
      <artifactId>mortise-testkit</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.mortise</groupId>
      <artifactId>mortise-paged</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
        <configuration>
          <bnd><![CDATA[
            Import-Package: io.mortise.api, io.mortise.api.engine, org.slf4j, javax.naming, javax.management, com.sun.management
            # bnd does not see what the paged library uses.
            DynamicImport-Package: io.mortise.api.*, io.mortise.spi.*
            Implementation-Version: ${project.version}
            -noextraheaders: true
            -snapshot: SNAPSHOT
          ]]></bnd>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <configuration>
          <filters combine.children="append">
            <!-- These use the network, and a map needs none of them. -->
            <filter>
              <artifact>net.openhft:chronicle-core</artifact>
              <excludes>
                <exclude>**/OS$HostnameHolder.class</exclude>
                <exclude>**/OS$IPAddressHolder.class</exclude>
                <exclude>**/IOTools$Language.class</exclude>
                <exclude>**/Wget*.class</exclude>
              </excludes>
            </filter>
            <filter>
              <artifact>net.openhft:chronicle-wire</artifact>
              <excludes>
                <exclude>**/HTTPMarshallableOut*.class</exclude>
              </excludes>
            </filter>
            <!-- This module has its own. -->
            <filter>
              <artifact>net.openhft:chronicle-map</artifact>
              <excludes>
                <exclude>**/PosixFallocate.class</exclude>
              </excludes>
            </filter>
          </filters>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
