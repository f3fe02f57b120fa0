package apps;

import static apps.Checks.expect;

import com.redis.om.spring.annotations.EnableRedisDocumentRepositories;
import com.redis.om.spring.annotations.ReducerFunction;
import com.redis.om.spring.search.stream.EntityStream;
import java.util.List;
import java.util.Set;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.geo.Distance;
import org.springframework.data.geo.Metrics;
import org.springframework.data.geo.Point;

/** Uses a repository and an entity stream of Redis OM Spring. */
@SpringBootApplication
@EnableRedisDocumentRepositories(basePackages = "apps")
public class WithRedisOm {

    public static void main(String[] arguments) {
        try (ConfigurableApplicationContext context = SpringApplication.run(
                WithRedisOm.class,
                "--spring.data.redis.host=127.0.0.1",
                "--spring.data.redis.port=" + Checks.PORT,
                "--spring.data.redis.client-type=jedis",
                "--spring.main.banner-mode=off")) {
            Shops shops = context.getBean(Shops.class);
            Shop bakery = shops.save(Shop.of("Corner Bakery", 3, Set.of("bread", "hot-drinks"), new Point(2.35, 48.85)));
            shops.save(Shop.of("Harbour Books", 12, Set.of("books"), new Point(5.37, 43.3)));

            expect(List.of("Corner Bakery"), names(shops.findByNameStartingWith("bak")));
            expect(List.of("Harbour Books"), names(shops.findByStaffBetween(10, 20)));
            expect(List.of("Corner Bakery"), names(shops.findByGoods(Set.of("hot-drinks"))));
            expect(List.of("Harbour Books"), names(shops.findByPlaceNear(new Point(5.4, 43.3), new Distance(5, Metrics.KILOMETERS))));
            EntityStream streams = context.getBean(EntityStream.class);
            expect(1L, streams.of(Shop.class).filter(Shop$.STAFF.gt(5)).count());
            expect(15L, streams.of(Shop.class).groupBy().reduce(ReducerFunction.SUM, Shop$.STAFF).as("all").aggregate().getRow(0).getLong("all"));
            shops.delete(bakery);
            expect(1L, shops.count());
        }
        System.out.println("Redis OM Spring: ok");
    }

    private static List<String> names(List<Shop> shops) {
        return shops.stream().map(Shop::getName).toList();
    }
}
