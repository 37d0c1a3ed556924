package deliver

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// The fingerprints of what is neither a file nor a link.
const (
	absent      = ""
	aFolder     = "folder"
	belowAFile  = "below a file"
	specialFile = "special"
)

// fingerprint tells apart all that may be at a path.
func fingerprint(path string) (string, error) {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return absent, nil
	case errors.Is(err, syscall.ENOTDIR):
		return belowAFile, nil
	case err != nil:
		return "", err
	case info.IsDir():
		return aFolder, nil
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(path)
		return "link " + target, err
	case !info.Mode().IsRegular():
		return specialFile, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("file %o %x", info.Mode().Perm(), hash.Sum(nil)), err
}

// settled returns a staged file's fingerprint once it is on the disk. Some disks say only then that they are full.
func settled(path string) (string, error) {
	info, err := os.Lstat(path)
	if err == nil && info.Mode().IsRegular() {
		err = flush(path)
	}
	if err != nil {
		return "", err
	}
	return fingerprint(path)
}

func flush(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
