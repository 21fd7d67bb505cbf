//! The folder that outlasts a run: its lock, its format version, the credentials and the last port.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::Error;
use crate::credentials::Credentials;

/// Rises with any change to the folder that an older typekube would misread.
const FORMAT: u32 = 1;

/// A data folder that this process alone may use, until it is dropped.
pub struct DataDir {
    path: PathBuf,
    _lock: File,
}

impl DataDir {
    pub fn open(path: &Path) -> Result<Self, Error> {
        make_private_folder(path).map_err(|cause| Error::failed("make", path.display(), cause))?;
        let folder = Self { path: path.to_owned(), _lock: lock(path)? };
        let Some(found) = folder.read("format")? else {
            folder.write("format", &format!("{FORMAT}\n"))?;
            return Ok(folder);
        };
        if found.trim().parse() != Ok(FORMAT) {
            let (path, found) = (path.display(), found.trim());
            let message =
                format!("{path} has format {found}, and this typekube reads format {FORMAT}");
            return Err(Error::new(message).help("use a newer typekube, or another --data-dir"));
        }
        Ok(folder)
    }

    /// Where the objects are.
    pub fn store_file(&self) -> PathBuf {
        self.path.join("objects.redb")
    }

    /// Those of the first run, so that its kubeconfig goes on working.
    pub fn credentials(&self) -> Result<Credentials, Error> {
        const NAME: &str = "credentials.json";
        let unusable = |cause| Error::failed("use", self.path.join(NAME).display(), cause);
        if let Some(text) = self.read(NAME)? {
            let help = "remove it to get new credentials; the objects are kept";
            return serde_json::from_str(&text).map_err(|cause| unusable(cause).help(help));
        }
        let credentials = Credentials::generate()?;
        self.write(NAME, &serde_json::to_string_pretty(&credentials).map_err(unusable)?)?;
        Ok(credentials)
    }

    pub fn last_port(&self) -> Option<u16> {
        self.read("port").ok()??.trim().parse().ok()
    }

    /// Not synced, as a lost port costs only a new kubeconfig.
    pub fn remember_port(&self, port: u16) {
        if self.last_port() != Some(port) {
            let _ = fs::write(self.path.join("port"), format!("{port}\n"));
        }
    }

    fn read(&self, name: &str) -> Result<Option<String>, Error> {
        let path = self.path.join(name);
        match fs::read_to_string(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
            text => text.map(Some).map_err(|cause| Error::failed("read", path.display(), cause)),
        }
    }

    /// The file appears whole or not at all, and only its owner can read it.
    fn write(&self, name: &str, text: &str) -> Result<(), Error> {
        let path = self.path.join(name);
        let write = || {
            let mut draft = tempfile::NamedTempFile::new_in(&self.path)?;
            draft.as_file_mut().write_all(text.as_bytes())?;
            draft.as_file().sync_data()?;
            io::Result::Ok(draft.persist(&path)?)
        };
        write().map(drop).map_err(|cause| Error::failed("write", path.display(), cause))
    }
}

/// Makes a folder for secrets, which git ignores. One that exists is the user's, and stays as it is.
pub fn make_private_folder(path: &Path) -> io::Result<()> {
    if path.is_dir() {
        return Ok(());
    }
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)?;
    // Left half made, it would pass for the user's on the next run, and git would see the secrets.
    let ignore = path.join(".gitignore");
    fs::write(&ignore, "*\n").inspect_err(|_| {
        let _ = (fs::remove_file(&ignore), fs::remove_dir(path));
    })
}

/// The system drops the lock when the process ends, however it does.
fn lock(folder: &Path) -> Result<File, Error> {
    let path = folder.join("lock");
    let failed = |cause: io::Error| Error::failed("lock", path.display(), cause);
    let mut file = File::options().create(true).append(true).open(&path).map_err(failed)?;
    match file.try_lock() {
        Ok(()) => {
            // The number only improves the message below, and a full disk must not stop readers.
            let _ = file.set_len(0).and_then(|()| write!(file, "{}", std::process::id()));
            Ok(file)
        }
        Err(TryLockError::WouldBlock) => {
            let holder = fs::read_to_string(&path).ok().filter(|id| !id.is_empty());
            let holder = holder.map(|id| format!(" (process {id})")).unwrap_or_default();
            let message = format!("{} is in use by another typekube{holder}", folder.display());
            Err(Error::new(message).help("stop it, or give this one --data-dir or --memory"))
        }
        Err(TryLockError::Error(cause)) => Err(failed(cause)),
    }
}
