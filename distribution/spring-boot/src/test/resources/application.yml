# An application's configuration, which its tests must not follow. Port 0 cannot be connected to.
spring:
  main.banner-mode: "off"
  data.redis.url: rediss://user:secret@127.0.0.1:0
mortise:
  settings:
    lazyfree-lazy-expire: yes
    notify-keyspace-events: Kx
