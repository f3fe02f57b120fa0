<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.mortise</groupId>
    <artifactId>mortise-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>mortise-mapdb</artifactId>
  <description>The storage engine that keeps its data in MapDB, on disk.</description>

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
    <!-- MapDB asks for open version ranges, and for libraries that its store does not use. -->
    <dependency>
      <groupId>org.mapdb</groupId>
      <artifactId>mapdb</artifactId>
      <version>3.1.0</version>
      <optional>true</optional>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.mapdb</groupId>
      <artifactId>elsa</artifactId>
      <version>3.0.0-M5</version>
      <optional>true</optional>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>net.jpountz.lz4</groupId>
      <artifactId>lz4</artifactId>
      <version>1.3.0</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.jetbrains.kotlin</groupId>
      <artifactId>kotlin-stdlib</artifactId>
      <version>1.9.25</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.eclipse.collections</groupId>
      <artifactId>eclipse-collections</artifactId>
      <version>10.4.0</version>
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
            <!-- The store needs one list, and the interfaces that it names. Ten thousand more entries would slow every start of the server. -->
            <filter>
              <artifact>org.eclipse.collections:*</artifact>
              <includes>
                <include>LICENSE*</include>
                <include>**/api/**/*Iterable.class</include>
                <include>**/api/**/*Collection.class</include>
                <include>**/api/**/*LongList.class</include>
                <include>**/api/**/*LongSet.class</include>
                <include>**/api/**/*LongBag.class</include>
                <include>**/api/**/*LongIterator.class</include>
                <include>**/AbstractLongIterable.class</include>
                <include>**/LongArrayList.class</include>
              </includes>
            </filter>
            <!-- eclipse-collections has the same two licence files. -->
            <filter>
              <artifact>org.eclipse.collections:eclipse-collections-api</artifact>
              <excludes>
                <exclude>LICENSE*</exclude>
              </excludes>
            </filter>
            <!-- This can read from the network, and the store does not use it. -->
            <filter>
              <artifact>org.jetbrains.kotlin:kotlin-stdlib</artifact>
              <excludes>
                <exclude>**/TextStreamsKt*.class</exclude>
              </excludes>
            </filter>
            <!-- No native code. -->
            <filter>
              <artifact>net.jpountz.lz4:lz4</artifact>
              <includes>
                <include>**/*.class</include>
              </includes>
            </filter>
          </filters>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
