<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.bdrproxy</groupId>
    <artifactId>bdr-proxy</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>integration-tests</artifactId>
  <description>The packaged program against real servers; benchmarks</description>

  <properties>
    <!-- True fails the tests that would be skipped for want of a server or a tool. -->
    <bdr.strict>false</bdr.strict>
    <!-- The MySQL series to test on: 8.0, 8.4 or 9. -->
    <bdr.mysql>8.4</bdr.mysql>
    <!-- Test classes that run at once. Most of them wait more than they compute. -->
    <bdr.forks>3</bdr.forks>
    <!-- JUnit tags. Tests at full size run only under the profile "campaign". -->
    <excludedGroups>campaign</excludedGroups>
    <flyway.version>13.13.0</flyway.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.bdrproxy</groupId>
      <artifactId>admin</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.bdrproxy</groupId>
      <artifactId>deploy</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.bdrproxy</groupId>
      <artifactId>column-rewrite</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.bdrproxy</groupId>
      <artifactId>kafka</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.mysql</groupId>
      <artifactId>mysql-connector-j</artifactId>
      <version>9.7.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.mariadb.jdbc</groupId>
      <artifactId>mariadb-java-client</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.zaxxer</groupId>
      <artifactId>HikariCP</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.flywaydb</groupId>
      <artifactId>flyway-core</artifactId>
      <version>${flyway.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.flywaydb</groupId>
      <artifactId>flyway-mysql</artifactId>
      <version>${flyway.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <version>4.4.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.yaml</groupId>
      <artifactId>snakeyaml</artifactId>
      <version>2.7</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <argLine>-Xmx1g -XX:+UseSerialGC -XX:TieredStopAtLevel=1 --enable-native-access=ALL-UNNAMED</argLine>
          <forkCount>${bdr.forks}</forkCount>
          <!-- The longest classes, in wire and switchover, start first. -->
          <runOrder>reversealphabetical</runOrder>
          <classesDirectory>${project.build.outputDirectory}</classesDirectory>
          <systemPropertyVariables>
            <bdr.home>${project.basedir}/../deploy/target/bdr-proxy</bdr.home>
            <bdr.strict>${bdr.strict}</bdr.strict>
            <bdr.mysql>${bdr.mysql}</bdr.mysql>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>campaign</id>
      <properties>
        <groups>campaign</groups>
        <excludedGroups>none()</excludedGroups>
        <bdr.forks>1</bdr.forks>
      </properties>
    </profile>
    <profile>
      <id>benchmark</id>
      <build>
        <plugins>
          <!-- The class path for the benchmark's script. -->
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <version>3.11.0</version>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>build-classpath</goal>
                </goals>
                <configuration>
                  <includeTypes>jar</includeTypes>
                  <outputFile>${project.build.directory}/classpath</outputFile>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
