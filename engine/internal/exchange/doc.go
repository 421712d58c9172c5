// Package exchange writes exports, and reads their tables back.
package exchange
