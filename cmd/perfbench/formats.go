package main

func (b *bench) formatLines() []line {
	return []line{}
}
