# `specbake serve`, for a machine with no Rust.
#   docker build -t specbake .
#   docker run -i --rm -v "$PWD:/api:ro" specbake openapi.yaml
FROM rust:1-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked

FROM gcr.io/distroless/cc-debian12:nonroot
COPY --from=build /source/target/release/specbake /specbake
WORKDIR /api
ENTRYPOINT ["/specbake", "serve"]
