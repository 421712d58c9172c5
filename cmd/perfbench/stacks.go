package main

func (b *bench) stackLines() []line {
	return []line{}
}
