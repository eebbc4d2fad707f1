FROM node:22-bookworm-slim AS node

FROM rust:1.95-bookworm AS build
# The build fetches the models and makes the pages with npm.
COPY --from=node /usr/local/bin /usr/local/bin
COPY --from=node /usr/local/lib/node_modules /usr/local/lib/node_modules
WORKDIR /src
COPY . .
RUN cargo build --release --locked -p rapt

FROM debian:bookworm-slim
RUN useradd --system --uid 10001 --create-home rapt
COPY --from=build /src/target/release/rapt /usr/local/bin/rapt
USER 10001
ENV RAPT_LISTEN=0.0.0.0:8080
EXPOSE 8080
ENTRYPOINT ["rapt"]
