package secret

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
)

// asText drops a byte-order mark, and decodes the UTF-16 that Windows PowerShell writes.
// An encoding of single bytes, such as Latin-1, stays as it is, since a copy would have those same bytes.
func asText(content []byte) []byte {
	for _, order := range byteOrders {
		encoded, marked := bytes.CutPrefix(content, []byte(inUTF16("\uFEFF", order)))
		if !marked {
			continue
		}
		units := make([]uint16, len(encoded)/2)
		for i := range units {
			units[i] = order.Uint16(encoded[2*i:])
		}
		return []byte(string(utf16.Decode(units)))
	}
	return bytes.TrimPrefix(content, []byte("\uFEFF"))
}

var byteOrders = []binary.ByteOrder{binary.LittleEndian, binary.BigEndian}

func inUTF16(text string, order binary.ByteOrder) string {
	units := utf16.Encode([]rune(text))
	encoded := make([]byte, 2*len(units))
	for i, unit := range units {
		order.PutUint16(encoded[2*i:], unit)
	}
	return string(encoded)
}
