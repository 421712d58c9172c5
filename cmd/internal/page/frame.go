package page

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io/fs"
	"strings"

	"github.com/perfql/perfql/cmd/internal/render"
)

//go:embed templates/*.html assets/*.css assets/*.js
var files embed.FS

// frame is what every page has around its views.
type frame struct {
	Title   string
	Policy  string
	Style   template.CSS
	Scripts []template.JS
	Body    template.HTML
}

// write returns a whole page, whose body is a template of the folder templates.
func write[Data any](title, body string, data Data) ([]byte, error) {
	// The function visible spells out control characters, and those that turn the direction of writing.
	templates, err := template.New("").Funcs(template.FuncMap{"visible": render.Visible}).ParseFS(files, "templates/*")
	if err != nil {
		return nil, err
	}
	var content bytes.Buffer
	if err := templates.ExecuteTemplate(&content, body, data); err != nil {
		return nil, err
	}
	styles, err := assets("css")
	if err != nil {
		return nil, err
	}
	scripts, err := assets("js")
	if err != nil {
		return nil, err
	}
	// The style and the scripts are perfql's own, and the body has just been escaped.
	f := frame{
		Title: title, Policy: policy(scripts),
		Style: template.CSS(strings.Join(styles, "\n")), Body: template.HTML(content.String()),
	}
	for _, script := range scripts {
		f.Scripts = append(f.Scripts, template.JS(script))
	}
	var page bytes.Buffer
	err = templates.ExecuteTemplate(&page, "frame", f)
	return page.Bytes(), err
}

// assets returns the content of the files with an extension, in the order of their names.
func assets(extension string) ([]string, error) {
	names, err := fs.Glob(files, "assets/*."+extension)
	if err != nil {
		return nil, err
	}
	var contents []string
	for _, name := range names {
		content, err := files.ReadFile(name)
		if err != nil {
			return nil, err
		}
		contents = append(contents, string(content))
	}
	return contents, nil
}

// policy forbids every request, and every script but those given.
func policy(scripts []string) string {
	text := "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src 'unsafe-inline'; script-src"
	for _, script := range scripts {
		hash := sha256.Sum256([]byte(script))
		text += " 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'"
	}
	return text
}
