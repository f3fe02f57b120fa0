package apps;

import com.redis.om.spring.annotations.Document;
import com.redis.om.spring.annotations.Indexed;
import com.redis.om.spring.annotations.Searchable;
import java.util.Set;
import org.springframework.data.annotation.Id;
import org.springframework.data.geo.Point;

@Document
public class Shop {
    @Id
    String id;

    @Searchable
    String name;

    @Indexed(sortable = true)
    Integer staff;

    @Indexed
    Set<String> goods;

    @Indexed
    Point place;

    static Shop of(String name, int staff, Set<String> goods, Point place) {
        Shop shop = new Shop();
        shop.name = name;
        shop.staff = staff;
        shop.goods = goods;
        shop.place = place;
        return shop;
    }

    public String getId() {
        return id;
    }

    public void setId(String id) {
        this.id = id;
    }

    public String getName() {
        return name;
    }

    public Integer getStaff() {
        return staff;
    }
}
