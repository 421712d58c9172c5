// Package catalog knows the stored reports by name, version, place and content.
package catalog
