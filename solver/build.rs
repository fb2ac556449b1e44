//! Tells the linker where Z3's library is, which `z3-sys` leaves to its user.

/// The oldest release that `z3-sys` supports.
const OLDEST_Z3: &str = "4.8.12";

fn main() {
    println!("cargo::rerun-if-env-changed=Z3_LIBRARY_PATH_OVERRIDE");
    if let Ok(folder) = std::env::var("Z3_LIBRARY_PATH_OVERRIDE") {
        println!("cargo::rustc-link-search=native={folder}");
    } else if (pkg_config::Config::new().atleast_version(OLDEST_Z3))
        .probe("z3")
        .is_err()
    {
        println!(
            "cargo::warning=pkg-config knows no Z3 {OLDEST_Z3} or newer; trying the linker's own folders"
        );
    }
}
