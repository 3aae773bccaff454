package live

import (
	"time"

	"github.com/simsh/simsh/bindings/internal/picture"
	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/plots/web"
)

func (l *Loop) framesDue() bool {
	return l.changed && l.IsOpen() && l.Page.WantsFrames() && time.Now().After(l.nextFrames)
}

// sendFrames gives the page its frames if it is waiting for them.
func (l *Loop) sendFrames() {
	if !l.framesDue() {
		return
	}
	began := time.Now()
	var frames []*web.Frame
	for _, v := range l.shown() {
		frames = append(frames, l.render(v))
	}
	l.Page.Show(frames, l.controls())
	l.changed = false
	// However large the pictures, the models keep at least half of the time.
	l.nextFrames = began.Add(max(minFrameInterval, 2*time.Since(began)))
}

// render only warns of a picture that fails, since that must not end a run.
func (l *Loop) render(v *view) *web.Frame {
	const readable = 30 // changes of the clock's last digit in a second
	tick := l.rate(v) / readable
	if !l.moving() {
		tick = min(tick, v.model.Core().DT())
	}
	frame, err := v.renderer.Frame(tick)
	if err != nil && l.Host.Context().Err() == nil && !v.warned {
		v.warned = true
		l.Script.Warn("the page cannot show the model: %v", err)
	}
	frame.Model = v.id
	if l.guests != nil {
		frame.Bodies = bodyStates(v.model)
	}
	return frame
}

func (l *Loop) controls() web.Controls {
	controls := web.Controls{
		Playing: l.moving(), Scripted: l.scripted(), Touched: l.touched, Speed: l.speed, FastForward: l.fastForward() > 1,
		Reads: l.reads(), GuestReads: l.guestReads, Selected: l.selected.describe(),
	}
	for _, v := range l.views {
		controls.Models = append(controls.Models, web.Model{ID: v.id, Name: l.nameOf(v), Shown: v.shown && !v.dismissed})
	}
	for _, v := range l.shown() {
		controls.Recordings = append(controls.Recordings, picture.Recordings(v.model.Core())...)
	}
	l.Script.Describe(&controls)
	return controls
}

// reads is the viewer's input that the script has read, or that the models in view listen for.
func (l *Loop) reads() web.Reads {
	reads := *l.Input.Keys.reads
	for _, v := range l.shown() {
		for _, listener := range engine.ViewHooks[*Listener](v.model.Core()) {
			reads.Keyboard = reads.Keyboard || listener.Event == KeyEvent
			reads.Clicks = reads.Clicks || listener.Event == ClickEvent
			reads.Keys |= listener.Keys
		}
	}
	return reads
}
