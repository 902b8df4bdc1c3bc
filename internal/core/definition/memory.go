package definition

import "github.com/quorate/quorate/internal/core/approval"

// These estimate the memory that compiled expressions and patterns keep. Each is a little more than was measured.
const (
	bytesPerEnvironment = 32 << 10
	bytesPerExpression  = 4 << 10
	bytesPerSourceByte  = 256
	bytesPerInstruction = 128
	bytesPerClassRune   = 12
)

// patternBytes estimates the memory of the compiled patterns of fields, and of the fields inside them.
func patternBytes(fields ...approval.Field) (bytes int) {
	for _, f := range fields {
		bytes += patternBytes(f.Fields...)
		if f.Of != nil {
			bytes += patternBytes(*f.Of)
		}
		if f.Pattern == "" {
			continue
		}
		program, err := compilePattern(f.Pattern)
		if err != nil {
			continue // It cannot fail, because the field has its Matcher.
		}
		for _, instruction := range program.Inst {
			bytes += bytesPerInstruction + bytesPerClassRune*len(instruction.Rune)
		}
	}
	return bytes
}
