package runner

import (
	"context"
	"strings"
	"testing"

	"loopgate/state"
	"loopgate/state/journal"
)

func TestAPanicBetweenAJobsPartsEndsTheJob(t *testing.T) {
	r := newRunner(nil, journal.Runs(t.TempDir()))
	var err error
	if r.id, err = r.store.NewID(); err == nil {
		r.journal, _, err = r.store.Open(r.id)
	}
	if err != nil {
		t.Fatal(err)
	}
	defer r.Release()
	job := &runningJob{work: work{next: func(context.Context) (work, error) { panic("no such slice") }}}
	job.ctx, job.cancel = context.WithCancel(t.Context())
	r.jobs = []*runningJob{job}
	if err := r.closeJob(t.Context(), outcome{job: job}); err == nil || !strings.Contains(err.Error(), "no such slice") || len(r.jobs) > 0 {
		t.Errorf("%v, with %d jobs left to wait for", err, len(r.jobs))
	}
}

func TestANewLogTakesNoNumberThatACheckHas(t *testing.T) {
	checks := []*state.Checked{{Log: "checks/001-test.log"}, {Log: "checks/009-gate.log"}, {}}
	if got := highestLogNumber(checks); got != 9 {
		t.Errorf("the highest is %d", got)
	}
}
