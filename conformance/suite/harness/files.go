package harness

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Find returns the files below a folder whose names match a glob, leaving out testdata.
func Find(dir, glob string) []string {
	var found []string
	Check(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == "testdata" && path != dir:
			return filepath.SkipDir
		case !entry.IsDir() && Must(filepath.Match(glob, entry.Name())):
			found = append(found, path)
		}
		return nil
	}))
	return found
}

// Read returns a file's text.
func Read(path ...string) string {
	return string(Must(os.ReadFile(filepath.Join(path...))))
}

// Write creates a file and the folders above it.
func Write(path, text string) {
	Check(os.MkdirAll(filepath.Dir(path), 0o755))
	Check(os.WriteFile(path, []byte(text), 0o644))
}

// Copy puts a writable copy of a folder's contents into another, and returns that.
func Copy(from, to string) string {
	Check(os.CopyFS(to, os.DirFS(from)))
	return to
}
