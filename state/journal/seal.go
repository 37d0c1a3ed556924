package journal

import (
	"bytes"
	"fmt"
	"hash/crc32"
)

// Each line's last field is a checksum of every byte of the journal before that field. So a line that is
// lost, repeated, moved or changed breaks all later lines, and the last line vouches for the whole file.
const sealKey = `,"sum":"`

func sealOf(sum uint32) []byte { return fmt.Appendf(nil, `%s%08x"}`, sealKey, sum) }

// seal adds the checksum to a JSON object. Before is the checksum of the lines that precede it.
func seal(object []byte, before uint32) []byte {
	fields := object[:len(object)-1]
	return append(fields, sealOf(crc32.Update(before, crc32.IEEETable, fields))...)
}

// checkSeal reports whether the line has a checksum, and whether that is right. The first release wrote none.
func checkSeal(line []byte, before uint32) (sealed, intact bool) {
	line = bytes.TrimRight(line, continued)
	at := len(line) - len(sealKey+`12345678"}`)
	if at < 0 || !bytes.HasPrefix(line[at:], []byte(sealKey)) {
		return false, false
	}
	return true, bytes.Equal(line[at:], sealOf(crc32.Update(before, crc32.IEEETable, line[:at])))
}
