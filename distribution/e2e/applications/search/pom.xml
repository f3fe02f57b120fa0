<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>io.mortise</groupId>
  <artifactId>search-applications</artifactId>
  <version>1</version>
  <description>The frameworks that the programs in this folder use. They need older Spring and Jedis than the other tests.</description>

  <dependencies>
    <dependency>
      <groupId>com.redis.om</groupId>
      <artifactId>redis-om-spring</artifactId>
      <version>2.0.7</version>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-data-redis</artifactId>
      <version>4.0.0</version>
    </dependency>
    <dependency>
      <groupId>org.springframework.ai</groupId>
      <artifactId>spring-ai-redis-store</artifactId>
      <version>1.1.2</version>
    </dependency>
    <dependency>
      <groupId>dev.langchain4j</groupId>
      <artifactId>langchain4j-community-redis</artifactId>
      <version>1.11.0-beta19</version>
    </dependency>
  </dependencies>
</project>
