<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.mortise</groupId>
    <artifactId>mortise-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>mortise-rocksdb</artifactId>
  <description>The storage engine that keeps its data in RocksDB, on disk.</description>

  <properties>
    <!-- Otherwise a second build would merge the libraries into a jar that holds their old classes. -->
    <maven.jar.forceCreation>true</maven.jar.forceCreation>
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
    <dependency>
      <groupId>org.rocksdb</groupId>
      <artifactId>rocksdbjni</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>com.carrotsearch</groupId>
      <artifactId>hppc</artifactId>
      <optional>true</optional>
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
            Import-Package: io.mortise.api, io.mortise.api.engine, org.slf4j
            # bnd does not see what the paged library uses.
            DynamicImport-Package: io.mortise.api.*, io.mortise.spi.*
            # The framework unpacks the platform's library when RocksDB asks for it. The final * lets the bundle start elsewhere.
            Bundle-NativeCode: \
              librocksdbjni-linux64.so; librocksdbjni-linux64-musl.so; osname=Linux; processor=x86-64, \
              librocksdbjni-linux-aarch64.so; librocksdbjni-linux-aarch64-musl.so; osname=Linux; processor=aarch64, \
              librocksdbjni-osx-x86_64.jnilib; osname=MacOSX; processor=x86-64, \
              librocksdbjni-osx-arm64.jnilib; osname=MacOSX; processor=aarch64, \
              librocksdbjni-win64.dll; osname=Win32; processor=x86-64, \
              *
            # The libraries are added after bnd has run.
            -fixupmessages: "Native library not found"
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
            <!-- Each platform adds 5 MB to the zip. -->
            <filter>
              <artifact>org.rocksdb:rocksdbjni</artifact>
              <excludes>
                <exclude>*-linux32*</exclude>
                <exclude>*-ppc64le*</exclude>
                <exclude>*-riscv64*</exclude>
                <exclude>*-s390x*</exclude>
              </excludes>
            </filter>
            <filter>
              <artifact>com.carrotsearch:hppc</artifact>
              <excludes>
                <exclude>**/module-info.class</exclude>
                <exclude>**/*Char*</exclude>
                <exclude>**/*Double*</exclude>
                <exclude>**/*Float*</exclude>
                <exclude>**/*Short*</exclude>
              </excludes>
            </filter>
          </filters>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
