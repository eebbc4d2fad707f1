# `docker compose up` prints the set-up link. Behind an HTTPS proxy, set RAPT_PUBLIC_URL to the proxy's address.
services:
  rapt:
    build: .
    environment:
      DATABASE_URL: postgres://rapt@localhost/rapt?host=/run/postgresql
      RAPT_PUBLIC_URL: ${RAPT_PUBLIC_URL:-http://localhost:8080}
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - socket:/run/postgresql
    depends_on:
      postgres:
        condition: service_healthy
    restart: unless-stopped

  # It has no network, and so needs no password: only the shared socket leads to it.
  postgres:
    image: postgres:17-bookworm
    command: -c jit=off -c log_error_verbosity=terse -c log_min_error_statement=panic
    network_mode: none
    environment:
      POSTGRES_USER: rapt
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - data:/var/lib/postgresql/data
      - socket:/run/postgresql
    shm_size: 256mb
    healthcheck:
      # Over TCP, because the server that sets up a new database listens on the socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, rapt]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  data:
  socket:
