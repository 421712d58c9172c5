package render

import (
	"math"
	"strconv"
	"strings"
)

func isFinite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// Round rounds a column of floats for the eye: all to the same decimals, which
// show four digits of the largest and at least two. A value that would vanish
// keeps two digits. Other text, such as nan, stays.
func Round(cells []string) {
	values, largest := roundable(cells)
	decimals := 2
	if largest > 0 {
		digitsBeforePoint := int(math.Floor(math.Log10(largest))) + 1
		decimals = min(max(4-digitsBeforePoint, 2), 6)
	}
	smallestShown := math.Pow(10, -float64(decimals)) / 2
	// Anything below this is what floating-point arithmetic leaves of a zero.
	noise := largest / 1e12

	var fixed []int // the cells that have all the decimals
	commonZeros := decimals
	for i, v := range values {
		if math.IsNaN(v) {
			continue
		}
		if math.Abs(v) < smallestShown {
			if math.Abs(v) > noise {
				cells[i] = strconv.FormatFloat(v, 'g', 2, 64)
				continue
			}
			v = 0 // so that it is not shown as -0.00
		}
		cells[i] = strconv.FormatFloat(v, 'f', decimals, 64)
		fixed = append(fixed, i)
		commonZeros = min(commonZeros, len(cells[i])-len(strings.TrimRight(cells[i], "0")))
	}
	for _, i := range fixed {
		cells[i] = strings.TrimSuffix(cells[i][:len(cells[i])-commonZeros], ".")
	}
}

// roundable returns the value of each cell, or NaN for one that stays as it is, and the largest magnitude.
func roundable(cells []string) (values []float64, largest float64) {
	// From here on, a float has no exact digits after the point.
	const tooLarge = 1e15
	values = make([]float64, len(cells))
	for i, cell := range cells {
		v, err := strconv.ParseFloat(cell, 64)
		if err != nil || !isFinite(v) || math.Abs(v) >= tooLarge {
			values[i] = math.NaN()
			continue
		}
		values[i] = v
		largest = max(largest, math.Abs(v))
	}
	return values, largest
}

// Bar draws a share from 0 to 1 in so many columns.
func Bar(share float64, room int) string {
	if math.IsNaN(share) || share <= 0 {
		return ""
	}
	eighths := int(math.Round(min(share, 1) * float64(room) * 8))
	bar := strings.Repeat("█", eighths/8)
	if eighths%8 > 0 {
		bar += string([]rune("▏▎▍▌▋▊▉")[eighths%8-1])
	}
	return bar
}
