package labfile

import (
	"strings"
	"testing"
)

// The files here have the layouts of real exports, with made-up values.

const (
	stars   = "*******************************\n"
	details = stars + " Revised: Jan 01, 2020    Rock    999\n Radius (km) = 12.5+-0.1   Density = 4.5\n" + stars +
		"Step-size  : 1440 minutes\n EC= .5   QR= .75\n" +
		" X=-1.000000000E+01  Y= 1.000000000E+01\n VX= 2.000000000E-03 VY= 3.000000000E-03\n" + stars
	legend = "$$EOE\n" + stars + "\n X   First component, in km\n 1 au = 149597870.700 km, 1 day = 86400.0 s\n Some Group, Some Town, 12345\n"

	trace  = "0,1.5\n1,2.5\n2,0.5\n3,1\n4,2\n"
	traceT = "=0 1 2 3 4 | "
	traceY = "=1.5 2.5 0.5 1 2"
	traced = "t" + traceT + "y" + traceY
	bare   = "column1" + traceT + "column2" + traceY
)

var (
	counts     = strings.Repeat("     2\n    90\n     3\n     1\n", 5)
	wantCounts = "=" + strings.TrimSpace(strings.Repeat("2 90 3 1 ", 5))
)

var instruments = map[string]example{
	"ephemeris": {
		text: details + " JDTDB, Date, X,\n" + stars + "$$SOE\n" +
			"2458849.5, A.D. 2020-Jan-01, 1.0E+06,\n2458850.5, A.D. 2020-Jan-02, -2.0E+06,\n" + legend,
		want: `JDTDB=2.4588495e+06 2.4588505e+06 | Date="A.D. 2020-Jan-01" "A.D. 2020-Jan-02" | X=1e+06 -2e+06`,
	},
	"ephemeris of several lines a date": {
		text: details + "JDTDB\n  X  Y\n  VX  VY\n" + stars + "$$SOE\n" +
			"1.5 = A.D. 2020-Jan-01 00:00:00.0000 TDB\n X = 1.0E+01 Y =-2.0E+01\n VX=-3.0E+00 VY= 4.0E+00\n" +
			"2.5 = A.D. 2020-Jan-02 00:00:00.0000 TDB\n X = 5.0E+01 Y = 6.0E+01\n VX= 7.0E+00 VY= 8.0E+00\n" + legend,
		want: `column1=1.5 2.5 | X=10 50 | Y=-20 60 | VX=-3 7 | VY=4 8 | stamp="2020-Jan-01 00:00:00.0000" "2020-Jan-02 00:00:00.0000"`,
	},
	"ephemeris with spaces": {
		text: details + " Date  delta  deldot\n" + stars + "$$SOE\n" +
			" 2020-Jan-01 2.18 -12.3\n 2020-Jan-02 2.17 -12.4\n 2020-Jan-03 2.16 -12.5\n" + legend,
		want: `Date="2020-Jan-01" "2020-Jan-02" "2020-Jan-03" | delta=2.18 2.17 2.16 | deldot=-12.3 -12.4 -12.5`,
	},
	"time step beside the units": {
		text: "X,CH1,Start,Increment,\nSequence,Volt,-1e-3,1e-6\n" + trace,
		want: "X (Sequence)" + traceT + "CH1 (Volt)" + traceY,
	},
	"and one channel": {text: "CH1,Start,Increment,\nVolt,-1e-3,1e-6\n1.5,\n2.5,\n", want: "CH1 (Volt)=1.5 2.5"},
	"settings above": {
		text: "Model,MSO\nFirmware,1.30\n\nFormat,Y\n" + strings.Repeat("Sample Interval,1.000000e-06\n", 12) + "Label,\nt,y\n" + trace,
		want: traced,
	},
	"settings and no names": {text: "Rate,100\nGain,2\n" + trace, want: bare, warning: `line 2: "Gain,2" is left out`},
	"settings of segments": {
		text: "SCOPE,23077,Waveform\nSegments,1,Size,5\nSegment,TrigTime,Since\n#1,01-Jan-2024 00:00:00,0\nt,y\n" + trace,
		want: traced,
	},
	"settings beside": {
		text: "Length,4,,0.1,1.5,\nInterval,0.1,,0.2,2.5,\n,,,0.3,3.5,\nSource,CH1,,0.4,4.5,\n,,,0.5,5.5,\n",
		want: "column4=0.1 0.2 0.3 0.4 0.5 | column5=1.5 2.5 3.5 4.5 5.5",
	},
	"numbered channels":     {text: "x-axis,1\nsecond,Volt\n" + trace, want: "second" + traceT + "Volt" + traceY},
	"a setting under names": {text: "t,y\nScale,5\n" + trace, want: traced, warning: `line 2: "Scale,5"`},
	"a small table on top":  {text: "\"Results\"\n\"model\"\n\"low\",\"high\"\n\"-50\",\"50\"\n\"t\",\"y\"\n" + trace, want: traced},
	"a count of rows on top": {
		text:    "5\n" + trace,
		options: Options{Separator: ','}, want: bare, warning: `line 1: "5" and the lines above`,
	},
	"spectrum in sections": {
		text: "$ID:\nSource\n$TIME:\n300 302\n$DATA:\n0 19\n" + counts + "$ROI:\n1\n180 220\n$PRESETS:\nNone\n0\n0\n",
		want: "column1" + wantCounts,
	},
	"spectrum in brackets": {
		text: "<<SPECTRUM>>\nLIVE_TIME - 300.5\nGAIN - 2\n<<CALIBRATION>>\nLABEL - keV\n120.5 5.9\n340 14.4\n<<DATA>>\n" + counts +
			"<<END>>\n<<STATUS>>\nFast Count: 1200\nBoard Temp: 30\n",
		want: "<<DATA>>" + wantCounts,
	},
	"channels":       {text: "Live time\n300\n\nChannel,Counts\n0,12\n1,15\n2,130\n", want: "Channel=0 1 2 | Counts=12 15 130"},
	"settings below": {text: "t,y\n" + trace + "Rate,100\nGain,2\n", want: traced, warning: "last_line = 8"},
	"results below":  {text: "t,y\n" + trace + "\nslope,intercept\n0.1,1.4\n", want: traced, warning: "line 8"},
	"settings under dates": {
		text: "day,y\n2024-01-01,1\n2024-01-02,2\nRate,100\n",
		want: `day="2024-01-01" "2024-01-02" | y=1 2`, warning: "line 4",
	},
	"a sentence below":    {text: balls + "End of data\n", want: rolled, warning: "line 4"},
	"a checksum":          {text: "t,y\n" + trace + "Checksum\n12345\n", want: traced, warning: "line 7"},
	"a lone number below": {text: "t,y\n" + trace + "\n9.81\n", want: traced, warning: "line 8"},
	"a footer on request": {
		text:    "t,y\n" + trace + "last,3",
		options: Options{LastLine: 7}, want: "t=0 1 2 3 4 ? | y" + traceY + " 3", warning: "line 7",
	},
	"time goes on": {
		text: "t,y\n" + trace + "\n*** button ***\n5,7\n",
		want: "t=0 1 2 3 4 5 | y" + traceY + " 7", warning: "line 8",
	},
	"time went on": {
		text: "t,y\n-1,7\n\n*** button ***\n" + trace,
		want: "t=-1 0 1 2 3 4 | y=7 1.5 2.5 0.5 1 2", warning: "line 4",
	},
	"a short first row": {
		text:    "-1\n" + trace,
		options: Options{Separator: ','}, want: "column1=-1 0 1 2 3 4 | column2=_ 1.5 2.5 0.5 1 2", warning: "too short",
	},
	"a typo in one column": {text: "x\n1\noops\n5\n3\n4\n2", want: "x=1 ? 5 3 4 2", warning: "line 3"},
	"spaces in the names":  {text: "t\ty err\n0\t1.5 0.1\n1\t2.5 0.1\n", want: "t=0 1 | y=1.5 2.5 | err=0.1 0.1"},
	"slashes among spaces": {text: "t / s y / m\n0 1.5\n1 2.5\n", want: "t / s=0 1 | y / m=1.5 2.5"},
	"full-width units":     {text: "t,y\n（s）,［m］\n0,1.5\n0.5,-2", want: withUnits},
	"names of numbers": {
		text: ",10,20,30\n0,1,2,3\n1,2,3,4\n",
		want: "column1=0 1 | 10=1 2 | 20=2 3 | 30=3 4", warning: "header = false",
	},
	"perhaps names": {
		text: "0,1,2\n0.5,0.1,0.2\n0.3,0.4,0.6\n",
		want: "column1=0 0.5 0.3 | column2=1 0.1 0.4 | column3=2 0.2 0.6", warning: "header = 1",
	},
	"a numbered thing":  {text: "ball,m\nsteel,1\n#2 lead,2\n#3 (old),3\n", want: `ball="steel" "#2 lead" "#3 (old)" | m=1 2 3`},
	"a thing put aside": {text: "ball,m\nsteel,1\n#lead,2\nwood,3\n", want: `ball="steel" "wood" | m=1 3`, warning: "line 3"},
}

func TestOnlyTheRunOfLikeRowsIsData(t *testing.T) { check(t, instruments) }

const stamps = `stamp="10:00:00.1" "10:00:01.1"`

var logs = map[string]example{
	"dated": {
		text: "02/03/2021 10:00:00 20.0C, 30.0C\n02/03/2021 10:00:05 20.5C, 31.0C\n",
		want: `stamp="02/03/2021 10:00:00" "02/03/2021 10:00:05" | column2 (C)=20 20.5 | column3 (C)=30 31`,
	},
	"serial monitor": {
		text: "09:59:59.0 -> Starting\n09:59:59.1 -> t,y\n10:00:00.1 -> 0,1.5\n10:00:01.1 -> 0.5,-2\n",
		want: stamps + " | " + drop,
	},
	"whole numbers":   {text: "10:00:00.1 -> 512,300\n10:00:01.1 -> 511,298\n", want: stamps + " | column2=512 511 | column3=300 298"},
	"unstamped names": {text: "t;y\n[10:00:00.1] 0;1,5\n[10:00:01.1] 0,5;-2\n", want: stamps + " | " + drop},
	"a named stamp":   {text: "stamp,t,y\n10:00:00.1 0,1.5\n10:00:01.1 0.5,-2\n", want: stamps + " | " + drop},
	"a message": {
		text: "10:00:00.1 -> 0,1.5\n10:00:00.5 -> lost\n10:00:01.1 -> 0.5,-2\n10:00:02.0 -> done\n",
		want: stamps + " | column2=0 0.5 | column3=1.5 -2", warning: "line 2",
	},
	"cut short": {
		text: "10:00:00.1 -> 0,1.5,2\n10:00:01.1 -> 1,2.\n",
		want: stamps + " | column2=0 1 | column3=1.5 2 | column4=2 _", warning: "line 2",
	},
	"plotter": {text: "t:0,y:1.5\nt:0.5,y:-2\n", want: drop},
	"labels and units": {
		text: "Baud: 9600\n10:00:00.1 -> t = 0 s, y = 1.5 m\n10:00:01.1 -> t = 0.5 s, y = -2 m\n",
		want: withUnits + " | " + stamps,
	},
	"labels as text": {text: "case,y\nk=1,2\nk=2,3\n", want: `case="k=1" "k=2" | y=2 3`},
	"a line each":    {text: "t: 0\ny: 1.5\n-----\nt: 0.5\ny: -2\n-----\n", want: drop},
	"a line missing": {text: "t: 0\ny: 1\ny: 2\nt: 2\ny: 3\nt: 3\ny: 4\n", want: "t=0 _ 2 3 | y=1 2 3 4"},
	"a garbled line": {text: "t=0 y=1.5\nt=0.2 1y\nt=0.5 y=-2\n", want: drop, warning: "line 2"},
	"a changed unit": {text: "U=1 V,n=1\nU=2 V,n=2\nU=900 mV,n=3\n", want: "U=? ? ? | n=1 2 3", warning: "line 3"},
}

func TestSerialLogsAreRead(t *testing.T) { check(t, logs) }

const (
	trials = "n,T\n1,2.0\n2,2.3\n3,2.1\n"
	tried  = "n=1 2 3 | T=2 2.3 2.1"
	balls  = "ball,m\nsteel,1\nlead,2\n"
	rolled = `ball="steel" "lead" | m=1 2`
)

const (
	heading3 = "ball,m,v\nsteel,1,2\nlead,2,3\n"
	read3    = `ball="steel" "lead" | m=1 2 | v=2 3`
)

var lookalikeSettings = map[string]example{
	"short":          {text: heading3 + "Rate,100\n", want: read3, warning: "last_line = 4"},
	"padded":         {text: heading3 + "Sample rate (Hz),100,\n", want: read3, warning: "last_line = 4"},
	"with a unit":    {text: heading3 + "Rate,100,Hz\n", want: read3, warning: "last_line = 4"},
	"with a colon":   {text: balls + "Room:,21\n", want: rolled, warning: "last_line = 4"},
	"after a gap":    {text: balls + "\nRate,100\n", want: rolled, warning: "last_line = 5"},
	"only its name":  {text: balls + "Rate,100\n", want: `ball="steel" "lead" "Rate" | m=1 2 100`, warning: "last_line = 3"},
	"only short":     {text: heading3 + "oak,3\n", want: `ball="steel" "lead" "oak" | m=1 2 3 | v=2 3 _`, warning: "last_line = 3"},
	"a missing cell": {text: heading3 + "oak,3,\n", want: `ball="steel" "lead" "oak" | m=1 2 3 | v=2 3 _`},
	"in quotes":      {text: balls + `"Rate",100`, want: `ball="steel" "lead" "Rate" | m=1 2 100`},
	"all settings":   {text: "k,v\nGain,1\nMode,2\nRate,3\n", want: `k="Gain" "Mode" "Rate" | v=1 2 3`},

	"above a gap":    {text: "f,g\n100,2\n\n" + trace, want: bare, warning: "header = 1"},
	"above, longer":  {text: "f,g,mode\n100,2,AC\n" + trace, want: bare, warning: "header = 1"},
	"above, shorter": {text: "f,g\n100,2\n0,1,2\n1,3,4\n2,5,6\n", want: "column1=0 1 2 | column2=1 3 5 | column3=2 4 6", warning: "line 2"},
	"only its order": {text: "f,g\n100,2\n" + trace, want: "f=100 0 1 2 3 4 | g=2 1.5 2.5 0.5 1 2", warning: "skip = 2"},
	"a first remark": {text: "t,y,note\n-1,2,go\n" + trace, want: `t=-1 0 1 2 3 4 | y=2 1.5 2.5 0.5 1 2 | note="go" "" "" "" "" ""`},
	"a leap":         {text: "f,g\n-99,2\n" + trace, want: "f=-99 0 1 2 3 4 | g=2 1.5 2.5 0.5 1 2", warning: "skip = 2"},
	"at the very top": {
		text: "Room:,21\nsteel,1\nlead,2\n", want: `column1="Room:" "steel" "lead" | column2=21 1 2`, warning: "skip = 1",
	},
	"as long as the table": {text: balls + "A:,3\nB:,4\n", want: `ball="steel" "lead" "A:" "B:" | m=1 2 3 4`, warning: "last_line = 3"},

	"a checksum":                  {text: trace + "71\n", want: bare, warning: "last_line = 6"},
	"a blank after a gap":         {text: trace + ",\n5,\n", want: "column1=0 1 2 3 4 5 | column2=1.5 2.5 0.5 1 2 _"},
	"a number after a gap":        {text: trace + ",\n71,\n", want: bare, warning: "last_line = 7"},
	"a padded count":              {text: trials + "3,\n", want: "n=1 2 3 3 | T=2 2.3 2.1 _", warning: "number of rows"},
	"a count over a column":       {text: "3\n0.5\n0.7\n0.6\n", want: "column1=3 0.5 0.7 0.6", warning: "number of rows"},
	"a last blank":                {text: trials + "4,\n", want: "n=1 2 3 4 | T=2 2.3 2.1 _"},
	"a line cut short":            {text: trials + "4", want: "n=1 2 3 4 | T=2 2.3 2.1 _", warning: "too short"},
	"a total over a second table": {text: trials + ",6.4\nrate,gain\n100,2\n", want: tried, warning: "line 5"},
	"more digits than the table":  {text: "a;b\n1;2\n3;4\n\nRate: 3186\nGain: 1188\n", want: "a=1 3 | b=2 4"},
	"a title over whole numbers":  {text: "Run 3\nn,counts\n1,15\n2,17\n", want: "n=1 2 | counts=15 17"},
	"a first pause":               {text: "t,y\n-1,2\n\n" + trace, want: "t=-1 0 1 2 3 4 | y=2 1.5 2.5 0.5 1 2"},
}

func TestSettingsInTheFormOfDataAreNotReadInSilence(t *testing.T) { check(t, lookalikeSettings) }

var totals = map[string]example{
	"label at the right":   {text: trials + ",6.4,total\n", want: tried, warning: "line 5"},
	"label in the middle":  {text: "n,a,b\n1,2,3\n2,3,4\n,Sum:,7\n", want: "n=1 2 | a=2 3 | b=3 4", warning: "line 4"},
	"label above":          {text: trials + "Mean\n2.13\n", want: tried, warning: "line 5"},
	"label of any words":   {text: trials + "all three,6.4\n", want: tried, warning: "line 5"},
	"no label":             {text: trials + ",6.4\n", want: tried, warning: "line 5"},
	"a rounded mean":       {text: trials + ",2.13\n,0.15\n", want: tried, warning: "line 6"},
	"under a rule":         {text: trials + "-----\n6,6.4\n", want: tried, warning: "line 6"},
	"only the numbers say": {text: trials + "6,6.4\n", want: "n=1 2 3 6 | T=2 2.3 2.1 6.4", warning: "last_line = 4"},
	"a missing key":        {text: trials + ",2.6\n", want: "n=1 2 3 _ | T=2 2.3 2.1 2.6"},
	"a remark":             {text: trials + "4,2.6,max\n", want: `n=1 2 3 4 | T=2 2.3 2.1 2.6 | column3="" "" "" "max"`},
	"a longer label":       {text: balls + "Mean mass (kg),1.5\n", want: rolled, warning: "line 4"},
	"all in quotes": {
		text: `"ball","m"` + "\n" + `"steel",1` + "\n" + `"lead",2` + "\n" + `"Total",3`,
		want: rolled, warning: "line 4",
	},
	"marked as data": {text: balls + `"Total",3`, want: `ball="steel" "lead" "Total" | m=1 2 3`},
	"on top":         {text: "k,m\nTotal,3\na,1\nb,2\n", want: `k="Total" "a" "b" | m=3 1 2`, warning: "line 2"},
	"a pupil":        {text: balls + "Max,1.7\n", want: `ball="steel" "lead" "Max" | m=1 2 1.7`},
	"subtotals": {
		text: balls + "Subtotal,3\noak,4\nash,6\nSubtotal,10\nTotal,13\n",
		want: `ball="steel" "lead" "oak" "ash" | m=1 2 4 6`, warning: "line 8",
	},
}

func TestTotalsAreLeftOut(t *testing.T) { check(t, totals) }

var numbers = map[string]example{
	"thousands": {
		text: "f\tA\n500\t1\n750\t1\n1.000\t2\n2.250\t3\n",
		want: "f=500 750 1000 2250 | A=1 1 2 3", warning: `"1.000" is read as 1000`,
	},
	"with commas":         {text: "f;A\n500;1\n1,000;2\n", want: "f=500 1000 | A=1 2", warning: `{ decimal = "," }`},
	"perhaps thousands":   {text: "n\tA\n980\t1\n1.023\t2\n", want: "n=980 1.023 | A=1 2", warning: `{ decimal = "," }`},
	"decimals":            {text: "t\tA\n0\t1\n1.000\t2\n2.000\t3\n", want: "t=0 1 2 | A=1 2 3"},
	"brackets":            {text: "t,a\n0,(9.8)\n1,（0.5）\n2,3", want: "t=0 1 2 | a=? ? 3", warning: "negative or a doubtful"},
	"brackets and minus":  {text: "t,a\n0,(9.8)\n1,-2\n", want: "t=0 1 | a=? -2", warning: "count as missing"},
	"coordinates":         {text: "at,n\n\"(1,2)\",1\n", want: `at="(1,2)" | n=1`, warning: "read as text"},
	"a minus after":       {text: "t;a\n0;0,5-\n1;1.234,5-\n", want: "t=0 1 | a=-0.5 -1234.5"},
	"a unit of one":       {text: "t,n\n(s),(1)\n0,1.5\n", want: "t (s)=0 | n=1.5"},
	"a range is no minus": {text: "t,a\n0,1\n1,2-3\n2,4", want: "t=0 1 2 | a=1 ? 4", warning: "line 3"},
}

func TestNumbersAsPeopleWriteThem(t *testing.T) { check(t, numbers) }
