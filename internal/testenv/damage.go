package testenv

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
)

// Damage returns a changed copy of a file of lines, as an accident might leave it, and says what it did.
func Damage(content []byte, random *rand.Rand) (damaged []byte, how string) {
	for {
		damaged, how = damageOnce(content, random)
		if !bytes.Equal(damaged, content) {
			return damaged, how
		}
	}
}

func damageOnce(content []byte, random *rand.Rand) ([]byte, string) {
	lines := slices.Collect(bytes.Lines(content))
	line, other, at := random.IntN(len(lines)), random.IntN(len(lines)), random.IntN(len(content))
	switch random.IntN(10) {
	case 0, 1:
		end := min(line+1+random.IntN(3), len(lines))
		return bytes.Join(slices.Delete(lines, line, end), nil), fmt.Sprintf("lines %d to %d lost", line+1, end)
	case 2:
		return bytes.Join(slices.Insert(lines, other, lines[line]), nil), fmt.Sprintf("line %d repeated before %d", line+1, other+1)
	case 3:
		lines[line], lines[other] = lines[other], lines[line]
		return bytes.Join(lines, nil), fmt.Sprintf("lines %d and %d swapped", line+1, other+1)
	case 4:
		return content[:at], fmt.Sprintf("cut at byte %d", at)
	case 5:
		return slices.Concat(content[:at], make([]byte, 512), content[min(at+512, len(content)):]), fmt.Sprintf("a block of zeros at byte %d", at)
	case 6:
		if random.IntN(4) == 0 {
			return nil, "emptied"
		}
	case 7, 8:
		// A wrong number is still JSON, and is the likeliest to lead an index astray.
		if colon := bytes.Index(content[at:], []byte(`":`)); colon >= 0 && isDigit(content[at+colon+2]) {
			return replaced(content, at+colon+2, byte('0'+random.IntN(10)))
		}
		return content, ""
	}
	return replaced(content, at, byte('a'+random.IntN(26)))
}

func isDigit(char byte) bool { return char >= '0' && char <= '9' }

func replaced(content []byte, at int, with byte) ([]byte, string) {
	content = slices.Clone(content)
	content[at] = with
	return content, fmt.Sprintf("byte %d made %q, after %q", at, with, content[max(at-30, 0):at])
}
