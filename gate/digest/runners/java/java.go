// Package java knows JUnit under its own launchers, Maven and Gradle, and the JUnit XML that many other runners print.
package java

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/runners"
	"loopgate/gate/digest/scan"
)

const runnerName = "junit"

// JUnit is JUnit's console launcher, JUnit 4, Maven and Gradle.
var JUnit = runners.Runner{
	Name:      runnerName,
	NewParser: func(runners.Stream) runners.Parser { return &parser{} },
	Printed: []runners.PrintedReport{
		{Opens: "<testsuites", Closes: "</testsuites>", Decode: decodePrinted},
		{Opens: "<testsuite ", Closes: "</testsuite>", Decode: decodePrinted},
	},
	IsCall:         runners.Named("mvn", "mvnw", "gradle", "gradlew"),
	Instrument:     instrument,
	StopsAtFailure: stopsAtFailure,
	PrepareRerun:   prepareRerun,
}

// instrument changes nothing, since Maven and Gradle write reports unasked. It only has them read.
func instrument(cmd *runners.Command) {
	if !mayUseBuildTool(cmd) {
		return
	}
	dir, start := cmd.Dir, time.Now().Truncate(time.Second)
	cmd.ReportReaders = append(cmd.ReportReaders, func(run runners.Run) { readReports(run, dir, start) })
}

func mayUseBuildTool(cmd *runners.Command) bool {
	exists := func(file string) bool {
		_, err := os.Stat(filepath.Join(cmd.Dir, file))
		return err == nil
	}
	return scan.Contains(cmd.Original, "mvn", "gradle") || slices.ContainsFunc([]string{"pom.xml", "build.gradle", "build.gradle.kts"}, exists)
}

func stopsAtFailure(s runners.Settings) bool {
	// Unless told to continue, Gradle runs no further task after one that fails.
	if strings.Contains(s.Chain.Text, "gradle") && !strings.Contains(s.Chain.Text, "--continue") {
		return true
	}
	return s.MentionFailFast(s.ReadFiles("pom.xml", ".mvn/maven.config", "build.gradle", "build.gradle.kts"))
}

// prepareRerun has Maven go on to the modules that depend on one whose tests fail.
func prepareRerun(cmd *runners.Command, _ []result.Crasher) error {
	if mayUseBuildTool(cmd) {
		cmd.AppendEnv("MAVEN_OPTS", "-Dmaven.test.failure.ignore=true")
	}
	return nil
}

func methodName(method string) string { return strings.TrimSuffix(method, "()") }

// className makes a name of a class's package, the classes around it and itself.
func className(class string) string {
	if scan.IsSourceFile(class) { // as the reports of other languages have it
		return class
	}
	dot := strings.LastIndexByte(class, '.')
	return result.Join(class[:max(dot, 0)], result.Separate(class[dot+1:], "$"))
}
