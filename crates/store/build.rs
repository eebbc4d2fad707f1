fn main() {
    // `sqlx::migrate!` notices a changed file, but not a new one.
    println!("cargo::rerun-if-changed=../../migrations");
    // `cargo install --git` does not read .cargo/config.toml, and whoever installs may have DATABASE_URL set.
    if std::env::var_os("SQLX_OFFLINE").is_none() {
        println!("cargo::rustc-env=SQLX_OFFLINE=true");
    }
}
