// Arguments: a verifier key, an earlier checkpoint, a .tlog-proof, and the consistency hashes
// between the two checkpoints.
package main

import (
	"encoding/base64"
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func hashes(lines []string) (parsed []tlog.Hash) {
	for _, line := range lines {
		parsed = append(parsed, must(tlog.ParseHash(line)))
	}
	return parsed
}

func open(signed string) (int64, tlog.Hash) {
	keys := note.VerifierList(must(note.NewVerifier(os.Args[1])))
	lines := strings.Split(must(note.Open([]byte(signed), keys)).Text, "\n")
	return must(strconv.ParseInt(lines[1], 10, 64)), must(tlog.ParseHash(lines[2]))
}

func main() {
	head, checkpoint, _ := strings.Cut(os.Args[3], "\n\n")
	lines := strings.Split(head, "\n")
	entry := must(base64.StdEncoding.DecodeString(strings.TrimPrefix(lines[1], "extra ")))
	index := must(strconv.ParseInt(strings.TrimPrefix(lines[2], "index "), 10, 64))
	oldSize, oldRoot := open(os.Args[2])
	size, root := open(checkpoint)
	check(tlog.CheckRecord(hashes(lines[3:]), size, root, index, tlog.RecordHash(entry)))
	check(tlog.CheckTree(hashes(os.Args[4:]), size, root, oldSize, oldRoot))
	fmt.Printf("event %d of %d\n", index+1, size)
}
