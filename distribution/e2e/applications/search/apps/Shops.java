package apps;

import com.redis.om.spring.repository.RedisDocumentRepository;
import java.util.List;
import java.util.Set;
import org.springframework.data.geo.Distance;
import org.springframework.data.geo.Point;

public interface Shops extends RedisDocumentRepository<Shop, String> {

    List<Shop> findByNameStartingWith(String prefix);

    List<Shop> findByStaffBetween(int least, int most);

    List<Shop> findByGoods(Set<String> goods);

    List<Shop> findByPlaceNear(Point centre, Distance radius);
}
