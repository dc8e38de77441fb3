<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <!-- A PAK has no magic, and many games use that extension, so only Eden's own names are claimed. -->
  <mime-type type="application/x-eden-pak">
    <comment>Eden Studios PAK archive</comment>
    <generic-icon name="package-x-generic"/>
    <glob pattern="rootcars.pak" weight="80"/>
    <glob pattern="rootcar2.pak" weight="80"/>
    <glob pattern="rootcar4.pak" weight="80"/>
    <glob pattern="rootspec.pak" weight="80"/>
    <glob pattern="rootgen.pak" weight="80"/>
    <glob pattern="rootgame.pak" weight="80"/>
  </mime-type>
  <mime-type type="application/x-eden-zap">
    <comment>Eden Studios ZAP archive</comment>
    <generic-icon name="package-x-generic"/>
    <magic priority="60">
      <match type="string" offset="0" value="ZAP!\000\000\001\000"/>
    </magic>
  </mime-type>
  <!-- The shared database has CHD. Its type for cdrdao takes in every *.toc, also LaTeX's.
       A second pattern of less weight makes the desktop look at the content. -->
  <mime-type type="application/x-cdrdao-xa-toc">
    <comment>cdrdao sheet of a CD-ROM XA</comment>
    <generic-icon name="media-optical"/>
    <sub-class-of type="application/x-cdrdao-toc"/>
    <magic priority="60">
      <match type="string" offset="0:3" value="CD_ROM_XA"/>
    </magic>
    <glob pattern="*.toc" weight="40"/>
  </mime-type>
  <mime-type type="application/x-clonecd-sheet">
    <comment>CloneCD sheet</comment>
    <generic-icon name="media-optical"/>
    <sub-class-of type="text/plain"/>
    <magic priority="60">
      <match type="string" offset="0:3" value="[CloneCD]"/>
    </magic>
    <glob pattern="*.ccd"/>
  </mime-type>
  <mime-type type="application/x-mds">
    <comment>Alcohol disc descriptor</comment>
    <generic-icon name="media-optical"/>
    <magic priority="60">
      <match type="string" offset="0" value="MEDIA DESCRIPTOR\001"/>
    </magic>
    <glob pattern="*.mds"/>
  </mime-type>
  <mime-type type="application/x-nrg">
    <comment>Nero disc image</comment>
    <generic-icon name="media-optical"/>
    <glob pattern="*.nrg"/>
  </mime-type>
  <mime-type type="application/x-ecm">
    <comment>ECM-packed disc image</comment>
    <generic-icon name="media-optical"/>
    <magic priority="60">
      <match type="string" offset="0" value="ECM\000"/>
    </magic>
    <glob pattern="*.ecm"/>
  </mime-type>
  <!-- Only a ZIP whose first entry is named after one of the games. A 7z shows no name. -->
  <mime-type type="application/x-eden-disc-zip">
    <comment>Eden Studios game in a ZIP archive</comment>
    <generic-icon name="package-x-generic"/>
    <sub-class-of type="application/zip"/>
    <magic priority="70">
      <match type="string" offset="0" value="PK\003\004">
        <match type="string" offset="30:50" value="V-Rally 2"/>
        <match type="string" offset="30" value="Need for Speed - Porsche"/>
      </match>
    </magic>
    <glob pattern="*.zip" weight="40"/>
  </mime-type>
</mime-info>
