package web

import (
	"math"
	"regexp"
	"strconv"
)

// Status is what a live page shows beside the models. It is sent ahead of their frames.
type Status struct {
	// Title is for a model that has none.
	Title string `json:"title"`
	// Run counts the times that the script has been started again.
	Run int `json:"run"`
	// Running says that the script is, and Rerun that there is one to run again.
	Running bool `json:"running"`
	Rerun   bool `json:"rerun"`
	// NewFrames says that frames follow, to replace all that the page has.
	NewFrames bool `json:"newFrames"`
	// Busy says that this run has yet to show any.
	Busy     bool     `json:"busy"`
	Controls Controls `json:"controls"`
	Failure  *Failure `json:"failure,omitempty"`
	// Log is the latest output, or nil if the page has it already.
	Log     *string  `json:"log,omitempty"`
	Figures []Figure `json:"figures,omitempty"`
	// Sharing is for the host of a shared run, and Guest is a guest's own name.
	Sharing *Sharing `json:"sharing,omitempty"`
	Guest   string   `json:"guest,omitempty"`
}

// Encode gives the status in the form of [Frame.Encode].
func (s *Status) Encode() ([]byte, error) { return encode(s, nil) }

// Controls is the state of a live page's buttons and inputs.
type Controls struct {
	Playing bool `json:"playing"`
	// Scripted says that a script's own run is in progress.
	Scripted bool `json:"scripted"`
	// Touched says that the viewer has moved a model since the script ended.
	Touched bool `json:"touched"`
	// Speed is the viewer's choice, and FastForward says that a long run is going faster still.
	Speed       float64 `json:"speed"`
	FastForward bool    `json:"fastForward"`
	// Reads is what the script takes from the viewer, and GuestReads from its guests.
	Reads      Reads `json:"reads"`
	GuestReads Reads `json:"-"`

	Inputs     []Input     `json:"inputs,omitempty"`
	Buttons    []string    `json:"buttons,omitempty"`
	Models     []Model     `json:"models,omitempty"`
	Recordings []Recording `json:"recordings,omitempty"`
	Selected   *Selected   `json:"selected,omitempty"`
	Checks     Checks      `json:"checks"`
}

// Reads is the input that a script uses, which the page then leaves to it.
type Reads struct {
	// Keyboard says that it uses any key, and Keys are those that are known.
	Keyboard bool   `json:"keyboard"`
	Keys     KeySet `json:"keys"`
	// Pointer is for the place, and Press for the button.
	Pointer bool `json:"pointer"`
	Press   bool `json:"press"`
	Clicks  bool `json:"clicks"`
}

// Model is one that the viewer can show or hide.
type Model struct {
	ID    int    `json:"id"`
	Name  string `json:"name"`
	Shown bool   `json:"shown"`
}

// Checks counts a script's calls of sim.check.
type Checks struct {
	Passed int `json:"passed"`
	Failed int `json:"failed"`
}

// Widget is how an input is shown.
type Widget string

// The widgets. A switch's value is 0 or 1, and a menu's is an index into its choices.
const (
	Slider    Widget = "slider"
	NumberBox Widget = "number"
	Switch    Widget = "switch"
	Menu      Widget = "menu"
)

// Input is a script's parameter, which starts it again, or a control, which is Live.
type Input struct {
	Name    string   `json:"name"`
	Doc     string   `json:"doc"`
	Widget  Widget   `json:"widget"`
	Live    bool     `json:"live"`
	Min     float64  `json:"min"`
	Max     float64  `json:"max"`
	Choices []string `json:"choices,omitempty"`
	Default float64  `json:"default"`
	Value   float64  `json:"value"`
}

// Allows reports whether the input can have a value.
func (in Input) Allows(value float64) bool {
	counts := in.Widget == Switch || in.Widget == Menu
	return in.Min <= value && value <= in.Max && (!counts || value == math.Trunc(value))
}

// Setting is an allowed value as --set takes it.
func (in Input) Setting(value float64) string {
	switch in.Widget {
	case Switch:
		return strconv.FormatBool(value == 1)
	case Menu:
		return in.Choices[int(value)]
	}
	return strconv.FormatFloat(value, 'g', -1, 64)
}

// Selected is the body that is being inspected, with its properties as pairs of a name and a value.
type Selected struct {
	Model int         `json:"model"`
	ID    int         `json:"id"`
	Name  string      `json:"name"`
	Facts [][2]string `json:"facts"`
}

// Failure is an error that ended the script, or paused a model.
type Failure struct {
	Report string `json:"report"`
	File   string `json:"file"`
	Line   int    `json:"line"`
}

// Figure is a picture that a script has shown or saved. The page finds it at figures/ID.
type Figure struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
}

// Sharing is where guests join, and the names of those who have.
type Sharing struct {
	Links  []string `json:"links"`
	Guests []string `json:"guests"`
}

var terminalCodes = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)

// PlainOutput is output without the codes that colour text and move the cursor.
func PlainOutput(text string) string { return terminalCodes.ReplaceAllString(text, "") }
