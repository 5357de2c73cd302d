<!-- Apache Kafka's broker, fetched by Maven for tests and benchmarks where no Docker engine runs. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>tuyere</groupId>
  <artifactId>test-broker</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
      <version>4.1.2</version>
    </dependency>
  </dependencies>
</project>
