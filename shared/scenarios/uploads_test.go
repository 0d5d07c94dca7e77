package scenarios

import (
	"context"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"tidegate/shared/app/operate"
	"tidegate/shared/check"
	"tidegate/shared/engine/intake"
	"tidegate/shared/engine/ledger"
	"tidegate/shared/engine/metrics"
	"tidegate/shared/store/blob"
)

func TestEventsAreOnlyHints(t *testing.T) {
	const present = "The present content."
	for name, history := range map[string]func(w *world){
		"events for v2, v1, v2": func(w *world) {
			w.write("a.txt", "An earlier content.")
			w.write("a.txt", present)
			for range 3 {
				require.NoError(w, w.deliver("a.txt"))
			}
		},
		"many events at once": func(w *world) {
			w.write("a.txt", present)
			for i := range 6 {
				w.after(time.Duration(i)*15*time.Millisecond, func() error { return w.deliver("a.txt") })
			}
		},
		"an empty object and then its content": func(w *world) {
			w.write("a.txt", "")
			require.NoError(w, w.deliver("a.txt"))
			w.write("a.txt", present)
			require.NoError(w, w.deliver("a.txt"))
		},
		"a delete that arrives before its create": func(w *world) {
			w.write("gone.txt", "Deleted content.")
			require.NoError(w, w.documents.Delete(w.ctx, "gone.txt"))
			w.write("a.txt", present)
			require.NoError(w, w.deliver("gone.txt", "gone.txt", "a.txt"))
		},
		"a copy and then a delete, which is a rename": func(w *world) {
			w.write("old.txt", present)
			require.NoError(w, w.deliver("old.txt"))
			require.NoError(w, w.poll())
			w.write("a.txt", present)
			require.NoError(w, w.documents.Delete(w.ctx, "old.txt"))
			require.NoError(w, w.deliver("old.txt", "a.txt"))
		},
		"the same text under a new version, as a multipart upload gives": func(w *world) {
			w.write("a.txt", present)
			require.NoError(w, w.deliver("a.txt"))
			w.write("a.txt", "\ufeff"+present+"\r\n")
			require.NoError(w, w.deliver("a.txt"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(w *world) {
				history(w)
				w.start()
				time.Sleep(5 * time.Minute)
				require.Equal(w, map[string]check.Status{"a.txt": check.StatusChecked}, w.report().statuses())
				require.Equal(w, 1, w.silvertext.ChargesFor(present))
				require.Equal(w, 1, w.silvertext.Stats().Charges)
			})
		})
	}
}

// onExtract has a function run before each extraction. If it returns false the process dies there.
func (w *world) onExtract(before func(key string) bool) {
	extractor := w.extract
	w.extract = func(p *process) intake.Extract {
		return func(ctx context.Context, key string, content io.Reader) (string, error) {
			if !before(key) {
				p.die()
			}
			return extractor(p)(ctx, key, content)
		}
	}
}

func TestDocumentDeletedWhileItIsReadStaysDeleted(t *testing.T) {
	simulate(t, func(w *world) {
		w.onExtract(func(key string) bool {
			require.NoError(w, w.documents.Delete(w.ctx, key))
			require.NoError(w, w.deliver(key))
			return true
		})
		w.put("a.txt")
		require.NoError(w, w.deliver("a.txt"))
		require.NoError(w, w.poll())
		require.Empty(w, w.report().Documents)
		require.Zero(w, w.silvertext.Stats().Charges)
	})
}

func TestDocumentThatKillsTheProcessThreeTimesIsUnreadable(t *testing.T) {
	simulate(t, func(w *world) {
		deaths := 0
		w.onExtract(func(key string) bool {
			if key == "a-bomb.txt" {
				deaths++
			}
			return key != "a-bomb.txt"
		})
		w.put("a-bomb.txt", "b.txt")
		w.start()
		w.scan(15 * time.Minute)
		w.untilDone(2*time.Minute, "b.txt")

		bomb := w.report().Documents[0]
		require.Equal(w, check.StatusUnreadable, bomb.Status)
		require.Contains(w, bomb.Reason, "died 3 times")
		require.Equal(w, 3, deaths)
	})
}

func TestDeniedAccessAlertsAndMarksNoDocument(t *testing.T) {
	simulate(t, func(w *world) {
		w.setFault(func(_ *process, o op) fate {
			return map[bool]fate{true: {err: blob.ErrDenied}}[o.kind == "documents.open" && o.name == "a.txt"]
		})
		w.put("a.txt", "b.txt")
		for range 5 {
			response, err := w.submit(batch(event("a.txt")))
			require.NoError(w, err)
			require.Len(w, response.BatchItemFailures, 1)
		}
		require.Equal(w, 1, w.metric(metrics.AccessDenied))
		w.start()
		w.scan(time.Minute)
		w.untilDone(2*time.Minute, "b.txt")
		require.NotContains(w, w.report().statuses(), "a.txt")

		w.setFault(nil)
		w.requestScan(2 * time.Minute)
		w.untilDone(2*time.Minute, "a.txt")
	})
}

func TestMixedBatchFailsOnlyItsBrokenMessage(t *testing.T) {
	simulate(t, func(w *world) {
		w.write("inbox/legal/", "")
		w.put("inbox/a.txt")
		response, err := w.submit(batch(
			`{"Service":"Amazon S3","Event":"s3:TestEvent","Bucket":"documents"}`, event("inbox/legal/"), `{"detail":`, event("inbox/a.txt")))
		require.NoError(w, err)
		require.Len(w, response.BatchItemFailures, 1)
		require.Equal(w, "2", response.BatchItemFailures[0].ItemIdentifier)
		require.Equal(w, map[string]check.Status{"inbox/a.txt": check.StatusPending}, w.report().statuses())
	})
}

func TestJobThatNoDocumentWantsIsNotSent(t *testing.T) {
	simulate(t, func(w *world) {
		require.NoError(w, operate.Pause(w.ctx, w.operator(), check.Silvertext))
		copies := names("private/", 45)
		for _, key := range copies {
			w.write(key, "A private text.")
		}
		w.write("private/shared.txt", "A text that is public too.")
		w.write("shared.txt", "A text that is public too.")
		w.put("deleted.txt", "replaced.txt")
		require.NoError(w, w.deliver(append(copies, "private/shared.txt", "shared.txt", "deleted.txt", "replaced.txt")...))

		require.NoError(w, w.documents.Delete(w.ctx, "deleted.txt"))
		w.write("replaced.txt", "Its replacement.")
		require.NoError(w, w.deliver("deleted.txt", "replaced.txt"))
		w.configure("documents: {exclude: [private/**]}")
		require.NoError(w, operate.Resume(w.ctx, w.operator(), check.Silvertext))
		require.NoError(w, w.poll())

		require.True(w, w.idle())
		require.Equal(w, 2, w.silvertext.Stats().Charges)
		require.Equal(w, 2, w.in(check.Done, "shared.txt", "replaced.txt"))

		w.configure("")
		w.start()
		w.scan(time.Minute)
		w.untilDone(2*time.Minute, copies...)
	})
}

func TestMissingTextIsExtractedAgainByTheNextScan(t *testing.T) {
	simulate(t, func(w *world) {
		require.NoError(w, operate.Pause(w.ctx, w.operator(), check.Silvertext))
		w.put("a.txt")
		require.NoError(w, w.deliver("a.txt"))
		require.NoError(w, w.data.Delete(w.ctx, ledger.TextObject(w.document("a.txt").Job)))
		require.NoError(w, operate.Resume(w.ctx, w.operator(), check.Silvertext))
		require.NoError(w, w.poll())
		require.Contains(w, w.job("a.txt").Reason, "missing")

		w.start()
		w.scan(time.Minute)
		w.untilDone(2*time.Minute, "a.txt")
	})
}

func TestDocumentsWaitForAKeyAndAreSkippedOnlyWhileSilvertextIsOff(t *testing.T) {
	simulate(t, func(w *world) {
		w.setKey(check.SilvertextKey, "")
		w.start()
		w.upload("early.txt")
		time.Sleep(5 * time.Minute)
		require.Contains(w, w.halt(check.Silvertext), "is not set")

		w.setKey(check.SilktideKey, "silktide-key")
		time.Sleep(5 * time.Minute)
		w.upload("later.txt")
		time.Sleep(time.Minute)
		require.Equal(w, map[string]check.Status{"early.txt": check.StatusPending, "later.txt": check.StatusSkipped}, w.report().statuses())

		w.setKey(check.SilvertextKey, "silvertext-key")
		w.untilDone(6*time.Minute, "early.txt")
		w.scan(time.Minute)
		w.untilDone(2*time.Minute, "later.txt")
	})
}

func TestBodyThatUsesTheKeyMakesCopiesSeparateWork(t *testing.T) {
	simulate(t, func(w *world) {
		w.configure(`silvertext: {contract: {start: {body: "{text: text, title: name}"}}}`)
		keys := []string{"a/same.txt", "b/same.txt", "b/other.txt"}
		for _, key := range keys {
			w.write(key, strings.Repeat("One text. ", 3))
		}
		require.NoError(w, w.deliver(keys...))
		require.NoError(w, w.poll())
		require.Equal(w, 3, w.in(check.Done, keys...))
		require.Equal(w, 2, w.silvertext.Stats().Charges)
	})
}

func TestFailedCommitsAreNotCountedAsDeaths(t *testing.T) {
	simulate(t, func(w *world) {
		w.setFault(func(_ *process, o op) fate { return map[bool]fate{true: {err: errFault}}[len(o.writes) > 2] })
		w.start()
		w.upload("a.txt")
		time.Sleep(20 * time.Minute)
		w.setFault(nil)
		w.untilDone(10*time.Minute, "a.txt")
	})
}

func TestOlderLoopKeepsUploadsThatANewerConfigurationIncludes(t *testing.T) {
	simulate(t, func(w *world) {
		w.configure("documents: {exclude: [new/**]}")
		w.put(names("old/", 10)...)
		require.NoError(w, w.deliver(names("old/", 10)...))
		w.after(0, w.poll)
		time.Sleep(time.Second)
		w.configure("")
		w.upload(names("new/", 10)...)
		w.untilDone(2*time.Minute, names("new/", 10)...)
	})
}

func TestNarrowingThePrefixStopsWhatIsQueuedOutsideIt(t *testing.T) {
	simulate(t, func(w *world) {
		w.configure("silvertext: {daily_budget: 0}")
		w.put("private/a.txt", "public/b.txt")
		require.NoError(w, w.deliver("private/a.txt", "public/b.txt"))
		w.prefix = "public/"
		w.configure("")
		require.NoError(w, w.poll())
		require.Equal(w, check.Done, w.job("public/b.txt").State)
		require.Equal(w, 1, w.silvertext.Stats().Charges)
	})
}
