//! Finds the JDK and reads its classes from `lib/modules`.

use std::env;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::iter::chain;
use std::path::{Path, PathBuf};

use ristretto_jimage::Image;

use crate::{InputError, launcher, starts_with_any};

const OLDEST: u16 = 11;
const NEWEST: u16 = 25;

/// The packages that modules of the JDK use. No other name is looked up there.
const PREFIXES: &str = "java/ javax/ jdk/ sun/ com/sun/ org/w3c/ org/xml/ org/ietf/";

pub struct Jdk {
    home: PathBuf,
    origin: &'static str,
    image: Image,
    modules: Vec<String>,
    major: u16,
    version: String,
}

impl Jdk {
    /// Opens `home`, else `JAVA_HOME`, else the JDK of the `java` on the path.
    pub fn locate(home: Option<&Path>) -> Result<Self, InputError> {
        if let Some(home) = home {
            return Self::open(home.into(), "--java-home");
        }
        if let Some(home) = env::var_os("JAVA_HOME").filter(|home| !home.is_empty()) {
            return Self::open(home.into(), "JAVA_HOME");
        }
        Self::open(launcher::home_on_path()?, "the PATH")
    }

    fn open(home: PathBuf, origin: &'static str) -> Result<Self, InputError> {
        let unusable = |cause: String| InputError::Jdk {
            home: home.clone(),
            origin,
            cause,
        };
        let path = home.join("lib").join("modules");
        match is_compressed(&path) {
            Ok(false) => {}
            Ok(true) => return Err(unusable("it was made with `jlink --compress`".into())),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let cause = format!("it has no lib/modules; use JDK {OLDEST} to {NEWEST}");
                return Err(unusable(cause));
            }
            Err(error) => return Err(unusable(format!("lib/modules: {error}"))),
        }
        let image =
            Image::from_file(&path).map_err(|error| unusable(format!("lib/modules: {error}")))?;
        let object = image.get_resource("/java.base/java/lang/Object.class").ok();
        let major = object
            .and_then(|object| Some(u16::from(*object.data().get(7)?).saturating_sub(44)))
            .ok_or_else(|| unusable("lib/modules has no java.lang.Object".into()))?;
        if !(OLDEST..=NEWEST).contains(&major) {
            let cause = format!("it is Java {major}; use JDK {OLDEST} to {NEWEST}");
            return Err(unusable(cause));
        }
        let release = fs::read_to_string(home.join("release")).unwrap_or_default();
        let property = |key: &str| {
            let value = release.lines().find_map(|line| line.strip_prefix(key));
            value.map(|value| value.trim().trim_matches('"'))
        };
        let listed = property("MODULES=").unwrap_or("java.logging java.sql java.xml java.desktop jdk.unsupported jdk.localedata jdk.charsets");
        let others = listed.split(' ').filter(|&module| module != "java.base");
        Ok(Self {
            modules: chain(["java.base"], others).map(String::from).collect(),
            version: property("JAVA_VERSION=").map_or_else(|| major.to_string(), String::from),
            home,
            origin,
            image,
            major,
        })
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    #[inline]
    pub fn major(&self) -> u16 {
        self.major
    }

    pub fn version(&self) -> &str {
        &self.version
    }

    /// A class file or other resource of any module.
    pub fn read(&self, name: &str) -> Option<Vec<u8>> {
        if !starts_with_any(PREFIXES, name) {
            return None;
        }
        // The image reader's index misses the few names without an extension.
        if name.contains("BreakIteratorData") {
            let found = self.image.iter().flatten().find(|it| it.name() == name);
            return found.map(|resource| resource.data().to_vec());
        }
        self.in_each_module(name).next()
    }

    /// The name of the module that has a class.
    pub fn module_of(&self, class: &str) -> Option<&str> {
        if !starts_with_any(PREFIXES, class) {
            return None;
        }
        let name = format!("{class}.class");
        self.copies_of(&name).next().map(|it| it.0)
    }

    /// The resource of this name from each module that has one.
    pub(super) fn in_each_module(&self, name: &str) -> impl Iterator<Item = Vec<u8>> {
        self.copies_of(name).map(|it| it.1)
    }

    /// The same, each with the name of its module.
    fn copies_of<'j>(&'j self, name: &str) -> impl Iterator<Item = (&'j str, Vec<u8>)> {
        self.modules.iter().filter_map(move |module| {
            let resource = self.image.get_resource(&format!("/{module}/{name}")).ok()?;
            Some((module.as_str(), resource.data().to_vec()))
        })
    }

    /// One of the data files that the library reads, by its path below the JDK's home.
    pub fn data_file(&self, path: &str) -> Option<Vec<u8>> {
        let name = path.strip_prefix("/lib/")?;
        let is_data = ["tzdb.dat", "currency.data"].contains(&name);
        is_data.then(|| fs::read(self.home.join("lib").join(name)).ok())?
    }

    pub(super) fn unusable(&self, cause: String) -> InputError {
        InputError::Jdk {
            home: self.home.clone(),
            origin: self.origin,
            cause,
        }
    }
}

/// The image reader panics on compressed resources, so look for their marker first.
fn is_compressed(image: &Path) -> io::Result<bool> {
    const MARKER: u32 = 0xCAFE_FAFA;
    let mut file = File::open(image)?;
    let mut header = [[0; 4]; 7];
    file.read_exact(header.as_flattened_mut())?;
    let [.., table, locations, strings] = header.map(|word| u64::from(u32::from_ne_bytes(word)));
    file.seek(SeekFrom::Start(28 + 8 * table + locations + strings))?;
    let mut start = Vec::new();
    file.take(1 << 16).read_to_end(&mut start)?;
    Ok(start.windows(4).any(|word| word == MARKER.to_ne_bytes()))
}
